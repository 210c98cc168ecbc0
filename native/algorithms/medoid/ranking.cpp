#include "algorithms/medoid/ranking.h"

#include <algorithm>

#include "core/error.h"

namespace exemplars {

// Ties make this order intransitive, which the heap functions tolerate and std::sort does not.
bool Ranking::precedes(const RankedItem& a, const RankedItem& b) const {
  const bool isTie = std::abs(a.energy - b.energy) <= getTolerance(std::max(a.energy, b.energy));
  return isTie ? a.index < b.index : a.energy < b.energy;
}

void Ranking::offer(Index index, double energy) {
  if (!(energy >= 0 && energy < kInfinity)) throw createInputChangedError();
  const auto order = [this](const RankedItem& a, const RankedItem& b) { return precedes(a, b); };
  if (std::ssize(heap_) == top_) {
    if (!precedes({index, energy}, heap_.front())) return;
    std::pop_heap(heap_.begin(), heap_.end(), order);
    heap_.pop_back();
  }
  heap_.push_back({index, energy});
  std::push_heap(heap_.begin(), heap_.end(), order);
  if (std::ssize(heap_) < top_) return;
  const RankedItem& worst = heap_.front();
  const double tolerance = getTolerance(worst.energy), factor = 1 + epsilon_;
  cutoff_ = {(worst.energy - tolerance) / factor, (worst.energy + tolerance) / factor, worst.index};
}

Medoids Ranking::getResult(Context& context) const {
  if (heap_.empty()) throw createInputChangedError();
  const double worst = heap_.front().energy;
  Medoids result{heap_, epsilon_ == 0 || minPrunedBound_ >= worst - getTolerance(worst), rowCount_};
  if (!result.exact) result.diagnostics.terminationReason = TerminationReason::kConverged;
  const auto order = [this](const RankedItem& a, const RankedItem& b) { return precedes(a, b); };
  for (auto end = result.top.end(); end != result.top.begin(); --end) {
    context.throwIfCancelled();
    std::pop_heap(result.top.begin(), end, order);
  }
  return result;
}

}  // namespace exemplars
