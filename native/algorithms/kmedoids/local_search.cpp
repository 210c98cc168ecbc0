#include "algorithms/kmedoids/local_search.h"

#include <bit>
#include <unordered_map>

namespace exemplars::kmedoids {
namespace {

// A forced swap takes the best of up to this many draws. More draws are greedier, and less varied.
constexpr Index kMaxDraws = 8;
// The share of forced swaps that may replace a medoid nearby; the rest move one from anywhere.
constexpr double kNearbyShare = 0.5;
// Shards apply swaps together, one for this many medoids. More at once synchronise the threads less
// often, but interact more.
constexpr Index kMedoidsPerBatchedSwap = 16;

}  // namespace

LocalSearch::LocalSearch(Context& context, const CostMatrix& costs, Solution::Medoids medoids,
                         std::int32_t fixedCount)
    : context_(&context),
      solution_(context, costs, std::move(medoids), fixedCount),
      table_(context, solution_) {
  table_.update(solution_);
}

// Updating the table is the expensive part, so each update serves as many swaps as still improve.
bool LocalSearch::step(std::int32_t pinned) {
  context_->throwIfCancelled();
  table_.update(solution_);
  bool moved = false;
  for (Index batch = 0, count = table_.selectGroups(); batch < count; ++batch) {
    moved |= applyProposals(table_.proposeSwaps(solution_, batch, pinned));
  }
  return moved;
}

bool LocalSearch::applyProposals(std::span<const Swap> proposals) {
  isSlotTried_.assign(solution_.k(), 0);
  // Noise can outweigh the removal cost of a fixed medoid.
  std::fill_n(isSlotTried_.begin(), solution_.fixedCount(), 1);
  const Index batchSize =
      solution_.costs().shardCount() > 1 ? solution_.k() / kMedoidsPerBatchedSwap : 1;
  bool moved = false;
  for (const Swap& swap : proposals) {
    if (solution_.isMedoid(swap.candidate) || std::exchange(isSlotTried_[swap.slot], 1)) continue;
    batch_.push_back(swap);
    if (std::ssize(batch_) >= batchSize) moved |= applyBatch(!moved);
  }
  if (!batch_.empty()) moved |= applyBatch(!moved);
  return moved;
}

// Applies the swaps of the batch that would each improve alone, or only the first of them if they
// do not improve together. Returns whether there were any, and empties the batch.
bool LocalSearch::applyBatch(bool areProfitsCurrent) {
  if (!areProfitsCurrent) {
    solution_.computeProfits(batch_);
    std::erase_if(batch_, [&](Swap swap) { return swap.profit + getNoiseChange(swap) <= 0; });
    if (batch_.empty()) return false;
  }
  std::int64_t lossLimit = loss();
  inverseBatch_.clear();
  for (const Swap& swap : batch_) {
    lossLimit += getNoiseChange(swap);
    inverseBatch_.push_back({medoids()[swap.slot], swap.slot});
  }
  solution_.apply(batch_);
  if (loss() >= lossLimit) solution_.apply(std::span(inverseBatch_).subspan(1));
  batch_.clear();
  return true;
}

Cost LocalSearch::getNoiseChange(Swap swap) const {
  return table_.noiseAt(swap.candidate) - table_.noiseAt(medoids()[swap.slot]);
}

bool LocalSearch::descend(std::int32_t pinned) {
  bool moved = false;
  while (step(pinned)) moved = true;
  return moved;
}

void LocalSearch::runToConvergence() {
  do table_.markAllGroupsDirty();
  while (descend());
}

void LocalSearch::anneal(Index work, Index maxSteps, double temperature, Random random) {
  const Solution::Medoids start = medoids();
  const Cost startLoss = loss();
  std::vector<CostVector>& noise = table_.noise();
  noise.resize(solution_.costs().groups());
  for (Index steps = 0; steps < maxSteps && solution_.work < work; ++steps) {
    const double done = std::max(1.0 * solution_.work / work, 1.0 * steps / maxSteps);
    const double unit = temperature * (1 - done) * std::min(loss(), startLoss) / solution_.k();
    for (Index candidate = 0; candidate < solution_.costs().candidates(); ++candidate) {
      // Geometric bonuses give each swap about the odds that a heat bath would.
      const int units = std::countr_zero(random.bits() | 1 << 12);
      noise[candidate / kGroupSize].lanes[candidate % kGroupSize] = static_cast<Cost>(unit * units);
    }
    table_.markAllGroupsDirty();
    step();
  }
  noise.clear();
  runToConvergence();
  if (loss() > startLoss) solution_.moveTo(start);
}

void LocalSearch::runIteratedSearch(Index work, Index maxFailures, Random random) {
  Solution::Medoids best = medoids();
  Cost bestLoss = loss();
  while (solution_.work < work && failures_ < maxFailures) {
    // The new medoid is pinned at first, or the best swap would simply undo the forced one.
    descend(perturb(random));
    descend();
    failures_ = loss() < bestLoss ? 0 : failures_ + 1;
    if (loss() <= bestLoss) {
      best = medoids();
      bestLoss = loss();
    } else {
      solution_.moveTo(best);
    }
  }
}

void LocalSearch::adoptSwaps(const Solution::Medoids& start, const Solution::Medoids& end) {
  // A candidate is kept if it is a medoid once these swaps are added to those made here.
  std::unordered_map<std::int32_t, int> counts;
  for (const std::int32_t medoid : medoids()) ++counts[medoid];
  for (const std::int32_t medoid : end) ++counts[medoid];
  for (const std::int32_t medoid : start) --counts[medoid];
  Solution::Medoids merged;
  for (const auto& [medoid, count] : counts) {
    if (count > 0) merged.push_back(medoid);
  }
  if (std::ssize(merged) != solution_.k()) return;
  std::ranges::sort(merged);
  const Solution::Medoids previous = medoids();
  const Cost previousLoss = loss();
  solution_.moveTo(merged);
  if (loss() > previousLoss) solution_.moveTo(previous);
}

// Forces in a candidate with a high gain for a medoid with a low removal cost, and returns its
// slot.
std::int32_t LocalSearch::perturb(Random& random) {
  table_.update(solution_);
  std::vector<Cost> removals;
  solution_.computeRemovals(removals);
  const auto drawSlot = [&, first = solution_.fixedCount()] {
    return first + static_cast<std::int32_t>(random.below(solution_.k() - first));
  };
  Swap swap{drawCandidate(random), drawSlot()};
  for (Index draw = random.below(kMaxDraws); draw > 0; --draw) {
    const Swap other{drawCandidate(random), drawSlot()};
    if (table_.computeGain(solution_, other.candidate) >
        table_.computeGain(solution_, swap.candidate))
      swap.candidate = other.candidate;
    if (removals[other.slot] < removals[swap.slot]) swap.slot = other.slot;
  }
  if (random.uniform() < kNearbyShare)
    swap = table_.findBestSwap(solution_, swap.candidate, removals, swap.slot);
  solution_.apply(swap);
  return swap.slot;
}

std::int32_t LocalSearch::drawCandidate(Random& random) const {
  for (;;) {
    const Index candidate = random.below(solution_.costs().candidates());
    if (!solution_.isMedoid(candidate)) return static_cast<std::int32_t>(candidate);
  }
}

bool LocalSearch::breakTies() {
  bool moved = false;
  for (Swap& swap : table_.findTies(solution_)) {
    solution_.computeProfits({&swap, 1});
    if (solution_.isMedoid(swap.candidate) || swap.profit < 0) continue;
    solution_.apply(swap);
    moved = true;
  }
  return moved;
}

}  // namespace exemplars::kmedoids
