// What every route shares: the fits for each k and restart, their proofs, and the time limit.
#pragma once

#include "algorithms/kmedoids/bound/item_costs.h"
#include "algorithms/kmedoids/kmedoids.h"
#include "algorithms/kmedoids/previous_model.h"
#include "core/subtask_context.h"

namespace exemplars::kmedoids {

class FitSelector {
 public:
  struct Steps {
    FunctionRef<Fit(Index k, const Items& init, Random& random)> fitOnce;
    FunctionRef<Score(const Items& medoids, Labels out)> evaluate;
    FunctionRef<std::unique_ptr<ItemCosts>()> createCosts;  // For Request::maxGap.
  };

  // Rejects a maxGap whose neighbour lists cannot fit in memory. It borrows its arguments.
  FitSelector(Context& context, const Request& request, Index size);
  FitSelector(const FitSelector&) = delete;

  // The steps must use these two, through which the deadline ends them and keeps their result.
  Context& context() { return subtask_; }
  Settings createSettings();

  Clustering run(const PreviousModel& previous, const Steps& steps, Labels out);

 private:
  struct ScoredFit {
    Fit fit{};
    Score score{};
    std::optional<double> lowerBound{};
    // Only under a deadline, which leaves no time to label the selected fit again.
    std::vector<std::int32_t> labels{};
    std::vector<double> distances{};
  };
  class Run;

  const Request& request_;
  Index size_;
  DeadlineContext limited_;
  SubtaskContext subtask_;
  Items checkpoint_;
};

}  // namespace exemplars::kmedoids
