#include "algorithms/selection/coverage.h"

#include <numeric>
#include <utility>

#include "algorithms/medoid/ranking.h"
#include "algorithms/selection/heap.h"
#include "core/sums.h"

namespace exemplars::selection {
namespace {

// Added to a weighted sum of bounds, relatively, so that it holds in any order of summation.
constexpr double kSumSlack = 1e-9;

// Each gain is evaluated in two stages: an upper bound from a neighbour list, in batches, and then
// exactly if that bound is the highest.
class CoverageSearch {
 public:
  CoverageSearch(Context& context, Assignment& assignment, const Request& request)
      : context_(context),
        assignment_(assignment),
        weights_(assignment.space().traits().weights),
        hasRadius_(request.radius.has_value()),
        bounds_(assignment.space().size()),
        isExact_(bounds_.size()) {
    std::vector<Index> items(bounds_.size());
    std::iota(items.begin(), items.end(), 0);
    if (!request.preferred.empty())
      std::ranges::set_difference(items, request.preferred, std::back_inserter(deferred_));
    pushBounds(request.preferred.empty() ? items : request.preferred);
  }

  // Returns false if no candidate is left.
  bool addPick() {
    best_ = {};
    while (!evaluateTop()) {
      if (deferred_.empty()) return false;
      pushBounds(std::exchange(deferred_, {}));
    }
    const Index pick = popWinner();
    if (best_.source != pick) best_ = assignment_.findImprovements(pick);
    assignment_.addPick(best_);
    return true;
  }

 private:
  bool isCandidate(Index item) const {
    return hasRadius_ ? assignment_.labels()[item] < 0 : !assignment_.isPicked(item);
  }
  bool isStale(const Entry& entry) const { return entry.pickCount < assignment_.pickCount(); }

  // Calls visitor(getTerm), where getTerm(item, distance) is one item's part of a gain.
  template <class Visitor>
  double visitTerm(const Visitor& visitor) const {
    const auto applyWeights = [&](auto getTerm) -> double {
      if (!weights_) return visitor(getTerm);
      return visitor([=, weights = weights_](Index item, double distance) {
        return weights[item] * getTerm(item, distance);
      });
    };
    if (hasRadius_) {
      return applyWeights(
          [labels = assignment_.labels()](Index item, double) { return 1.0 * (labels[item] < 0); });
    }
    // The absolute value is an upper bound where rounding has put `distance` above the item's own.
    return applyWeights([distances = assignment_.distances()](Index item, double distance) {
      return std::abs(distances[item] - distance);
    });
  }

  double sumBounds(std::span<const Neighbour> neighbours) const {
    return visitTerm([&](auto getTerm) {
      // Independent sums hide the latency of an addition.
      double sums[4] = {};
      std::size_t i = 0;
      for (; i + 4 <= neighbours.size(); i += 4) {
        for (int j = 0; j < 4; ++j)
          sums[j] += getTerm(neighbours[i + j].item, neighbours[i + j].bound);
      }
      for (; i < neighbours.size(); ++i)
        sums[0] += getTerm(neighbours[i].item, neighbours[i].bound);
      return (sums[0] + sums[1]) + (sums[2] + sums[3]);
    });
  }

  void computeBounds(std::span<const Index> items) {
    const NeighbourSearch& search = assignment_.search();
    if (!hasRadius_ && search.canBoundGains()) {
      for (const Index item : items) bounds_[item] = search.boundGain(item, assignment_.limits());
      return;
    }
    for (const Index item : items) bounds_[item] = 0;
    assignment_.refresh(items, [&](Index source, std::span<const Neighbour> neighbours) {
      bounds_[source] += sumBounds(neighbours);
    });
  }

  void pushBounds(std::span<const Index> items) {
    computeBounds(items);
    // Counts are exact, and most of them tie.
    const double factor = hasRadius_ && !weights_ ? 1 : 1 + kSumSlack;
    for (const Index item : items) {
      context_.throwIfCancelled();
      isExact_[item] = false;
      heap_.push({bounds_[item] * factor, item, assignment_.pickCount()});
    }
  }

  Entry evaluateExactly(Index item) {
    Improvements improvements = assignment_.findImprovements(item);
    const double gain = visitTerm([&](auto getTerm) {
      Array<double> terms(improvements.items.size());
      for (Index i = 0; i < terms.size(); ++i) {
        terms[i] = getTerm(improvements.items[i], improvements.distances[i]);
      }
      return computeSum(terms.data(), terms.size());
    });
    const Entry entry{gain, item, assignment_.pickCount()};
    isExact_[item] = true;
    if (best_.source < 0 || bestEntry_ < entry) {
      best_ = std::move(improvements);
      bestEntry_ = entry;
    }
    return entry;
  }

  // Evaluates entries until the top one is exact. Returns false if no candidate is left.
  bool evaluateTop() {
    std::vector<Index> batch;
    for (Index refreshedCount = 0; !heap_.empty();) {
      context_.throwIfCancelled();
      const Entry top = heap_.top();
      if (isCandidate(top.item) && !isStale(top)) {
        if (isExact_[top.item]) return true;
        heap_.push(evaluateExactly(heap_.pop().item));
        continue;
      }
      // Batches grow with the work of this step, which bounds the share that is wasted.
      const Index minSize =
          assignment_.isCached(top.item) ? 1 : assignment_.search().minBatchSize();
      const Index size = std::max(minSize, refreshedCount / 4);
      batch.clear();
      while (std::ssize(batch) < size && !heap_.empty()) {
        const Index item = heap_.top().item;
        if (isCandidate(item) && !isStale(heap_.top())) break;
        heap_.pop();
        if (isCandidate(item)) {
          batch.push_back(item);
        } else {
          assignment_.evict(item);
        }
      }
      pushBounds(batch);
      refreshedCount += std::ssize(batch);
    }
    return false;
  }

  // Removes the lowest item whose gain is the top one's but for rounding. Such ties are common: two
  // items that are nearest only to each other have the same gain.
  Index popWinner() {
    Entry winner = heap_.pop();
    if (hasRadius_) return winner.item;
    const double minGain = winner.value * (1 - kTieTolerance);
    std::vector<Entry> losers;
    while (minGain > 0 && !heap_.empty() && heap_.top().value >= minGain) {
      context_.throwIfCancelled();
      Entry entry = heap_.pop();
      if (entry.item < winner.item) {
        if (isStale(entry) || !isExact_[entry.item]) entry = evaluateExactly(entry.item);
        if (entry.value >= minGain) std::swap(entry, winner);
      }
      losers.push_back(entry);
    }
    for (const Entry& entry : losers) heap_.push(entry);
    return winner.item;
  }

  Context& context_;
  Assignment& assignment_;
  const double* weights_;
  bool hasRadius_;
  Heap heap_;
  std::vector<Index> deferred_;  // They enter the heap once it is empty.
  Array<double> bounds_;
  std::vector<std::uint8_t> isExact_;  // Of each item's entry in the heap.
  Improvements best_;                  // Of the best exact entry of this step.
  Entry bestEntry_{};
};

}  // namespace

void selectByCoverage(Context& context, Assignment& assignment, const Request& request) {
  if (assignment.pickCount() == request.maxPicks) return;
  CoverageSearch search(context, assignment, request);
  while (assignment.pickCount() < request.maxPicks && search.addPick()) {
    context.reportProgress("selecting", 0.5 + 0.5 * assignment.pickCount() / request.maxPicks);
  }
}

}  // namespace exemplars::selection
