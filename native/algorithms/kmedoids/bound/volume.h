// The volume algorithm (Barahona and Anbil, 2000) maximises a concave function from its
// subgradients. Each step leaves the best point so far along a moving average of them.
#pragma once

#include <span>
#include <vector>

#include "core/types.h"

namespace exemplars::kmedoids {

class VolumeAlgorithm {
 public:
  struct Options {
    double stepFactor = 0.1;  // Of Polyak's step size.
    double maxAveragingWeight = 0.1;
    Index maxFailures = 20;     // Steps without improvement, before the step factor shrinks.
    double averagingDecay = 1;  // What maxAveragingWeight is then multiplied by.
  };

  // Coordinate j stays within [lower[j], upper[j]], and its steps are proportional to scales[j].
  // The three are borrowed, and may change between steps.
  VolumeAlgorithm(std::vector<double> start, std::span<const double> lower,
                  std::span<const double> upper, std::span<const double> scales,
                  const Options& options);

  // Where to evaluate the function next.
  const std::vector<double>& trialPoint() const { return trialPoint_; }

  // Takes the value and a subgradient at trialPoint(), and moves that. `target` estimates the
  // maximum from above. Returns the subgradient's weight in the average: the same average of the
  // subproblem's solutions estimates the primal solution.
  double advance(double value, std::span<const double> subgradient, double target);

  // For a function that has changed: `value` is its new value at bestPoint().
  void setBestValue(double value) { bestValue_ = value; }

  const std::vector<double>& bestPoint() const { return bestPoint_; }
  double bestValue() const { return bestValue_; }
  const std::vector<double>& direction() const { return direction_; }
  double stepFactor() const { return options_.stepFactor; }

 private:
  void moveTrialPoint(double target);

  std::span<const double> lower_, upper_, scales_;
  Options options_;
  std::vector<double> bestPoint_, trialPoint_, direction_;
  double bestValue_ = -kInfinity;
  Index failureCount_ = 0;
};

}  // namespace exemplars::kmedoids
