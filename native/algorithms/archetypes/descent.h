// Alternates the A step and the B step (Cutler and Breiman, "Archetypal analysis", 1994), with
// Nesterov's momentum and an adaptive step length. Where that stalls, it continues with
// Gauss-Newton steps (see curvature.h). A step that would increase the RSS is rejected.
#pragma once

#include <functional>

#include "algorithms/archetypes/loss.h"

namespace exemplars::archetypes {

struct Stopping {
  double tolerance;  // On the relative decrease of the RSS over a few steps.
  Index maxIterations;
  double cutoff = kInfinity;  // Stop early if the RSS is not going to get below this.

  bool isNegligible(double gain, double rss) const {
    return gain <= tolerance * std::max(rss, kZeroRss);
  }
};

struct Solution {
  Fit fit;
  double rss = 1;  // As a fraction of the variance.
  bool converged = false;
  Array<double> shares{};  // Each archetype's mean weight in the mixtures.
  Index iterations = 0;
  bool usedNewton = false, usedCoordinateDescent = false;
  Matrix<double> projectionResiduals{};  // See Faces.
  bool isSampled = false;                // Whether the last steps were taken on a sample.
  bool isExact = false;                  // Whether it is proven optimal.
};

// Also stops after a step for which shouldStop(fit, rss) returns true.
Solution descend(Context& context, Loss& loss, Fit fit, const Stopping& stopping,
                 const std::function<bool(const Fit&, double)>& shouldStop = {});

}  // namespace exemplars::archetypes
