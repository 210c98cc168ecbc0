// Refits a model to resampled rows. Each row occurs a Poisson(1) number of times.
//
// Small data is resampled as a whole, and each refit makes a short search. Large data is resampled
// through one working set, so that a refit takes no pass. A row that was drawn with probability p
// stands for 1/p rows, so it adds only √p of its change in weight to the exact gradient. The search
// is then made once, and each refit also descends from the rival optima that its resample favours.
#pragma once

#include "algorithms/archetypes/analysis.h"
#include "algorithms/archetypes/sampler.h"
#include "core/random.h"

namespace exemplars::archetypes {

class Resampler {
 public:
  // `solution` is in the units of problem.scaler.
  Resampler(const Problem& problem, const Solution& solution, const FitOptions& options);

  // Thread-safe. The archetypes are scaled, and in any order.
  Matrix<double> refit(Random random) const;

 private:
  struct Start {
    Matrix<double> archetypes;
    QuadraticModel exact, estimate;  // Of all rows, and of the working set.
  };

  void loadWorkingSet(const Problem& problem, Solution solution, Index size);
  void addRivals(const Problem& problem, const Solution& solution);
  void addStart(const Matrix<double>& archetypes, QuadraticModel exact);
  Solution descendFrom(Loss& loss, const Matrix<double>& archetypes, Random& random) const;

  Context& context_;
  const FitOptions& options_;
  const Stopping stopping_;
  WorkingSet set_;
  std::vector<double> probabilities_;  // With which each loss row was drawn.
  std::vector<Start> starts_;          // The model, then its rivals.
};

}  // namespace exemplars::archetypes
