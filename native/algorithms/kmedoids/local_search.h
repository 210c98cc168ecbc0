// One chain of local search: steepest descent by swaps, with annealing and perturbation.
#pragma once

#include "algorithms/kmedoids/swap_table.h"
#include "core/random.h"

namespace exemplars::kmedoids {

// No move ends higher than it began. Limits on work count from the chain's start.
class LocalSearch {
 public:
  LocalSearch(Context& context, const CostMatrix& costs, Solution::Medoids medoids,
              std::int32_t fixedCount);

  const Solution::Medoids& medoids() const { return solution_.medoids(); }
  Index clients() const { return solution_.costs().clients(); }
  Cost loss() const { return solution_.loss(); }
  Index work() const { return solution_.work; }
  // Forced swaps since the last one that led to a lower loss.
  Index failures() const { return failures_; }

  // Ends where no swap improves.
  void runToConvergence();

  // Gives the candidates random bonuses (noise) that shrink to nothing (Charon and Hudry's noising
  // method, 1993). All medoids move at once, out of the shallow optima that discrete candidates
  // cause.
  void anneal(Index work, Index maxSteps, double temperature, Random random);

  // Iterated local search (Lourenço, Martin and Stützle, 2003): force a swap, descend, and keep
  // the better of the two solutions.
  void runIteratedSearch(Index work, Index maxFailures, Random random);

  // Repeats the swaps that led another chain from `start` to `end`, unless they raise the loss.
  void adoptSwaps(const Solution::Medoids& start, const Solution::Medoids& end);

  // Makes the swaps to lower items that cost nothing, and says if there were any.
  bool breakTies();

 private:
  bool step(std::int32_t pinned = -1);
  bool applyProposals(std::span<const Swap> proposals);
  bool applyBatch(bool areProfitsCurrent);
  Cost getNoiseChange(Swap swap) const;
  bool descend(std::int32_t pinned = -1);
  std::int32_t perturb(Random& random);
  std::int32_t drawCandidate(Random& random) const;

  Context* context_;
  Solution solution_;
  SwapTable table_;
  Index failures_ = 0;
  std::vector<std::uint8_t> isSlotTried_;  // Flags of slots.
  std::vector<Swap> batch_, inverseBatch_;
};

}  // namespace exemplars::kmedoids
