#include "algorithms/medoid/item_search.h"

#include "algorithms/medoid/table_search.h"
#include "algorithms/medoid/trimed.h"
#include "spaces/tiles.h"

namespace exemplars {
namespace {

// Items that are compared with a panel between two updates of the sums.
constexpr Index kOthersPerStep = 16;
// Distance rows between two tests of whether the triangle inequality still pays.
constexpr Index kRowsPerTrial = 4;

// Energies, a panel at a time. A distance also counts towards the energy of its other item, so a
// panel is not compared with the items of earlier ones.
class SymmetricEnergies {
 public:
  SymmetricEnergies(Context& context, const ItemSpace& space) : context_(context), space_(space) {
    context.reserveMemory(17.0 * space.size(), "a sum for each item");
    pending_ = tiles::createIndexRange(space.size());
    sums_.resize(space.size());
    isDone_.resize(space.size());
  }

  // `panel` holds `items`, none of which was in an earlier panel.
  std::vector<double> compute(const ItemPanel& panel, ItemList items) {
    const Index width = std::ssize(items);
    std::vector<double> weights, energies;
    for (const Index item : items) {
      weights.push_back(space_.getWeight(item));
      energies.push_back(sums_[item]);
      isDone_[item] = true;
    }
    const Index step = roundUp(ceilDiv(space_.getTaskPairCount(), width), kOthersPerStep);
    const Index pendingCount = std::ssize(pending_);
    const LaneSums total = context_.parallelReduce(ceilDiv(pendingCount, step), [&](Index task,
                                                                                    int) {
      const Index first = task * step;
      return accumulate(panel, weights,
                        ItemList(pending_).subspan(first, std::min(step, pendingCount - first)));
    });
    std::erase_if(pending_, [&](Index item) { return isDone_[item]; });
    for (Index lane = 0; lane < width; ++lane)
      energies[lane] = (energies[lane] + total.values[lane]) / space_.traits().totalWeight;
    return energies;
  }

 private:
  struct LaneSums {
    double values[kMaxPanelSize] = {};

    void merge(const LaneSums& later) {
      for (Index lane = 0; lane < kMaxPanelSize; ++lane) values[lane] += later.values[lane];
    }
  };

  // Adds to the sum of each of `others`, and returns their part of the panel's sums.
  LaneSums accumulate(const ItemPanel& panel, std::span<const double> weights, ItemList others) {
    const Index width = std::ssize(weights);
    LaneSums laneSums;
    alignas(64) double distances[kOthersPerStep * kMaxPanelSize];
    for (Index first = 0; first < std::ssize(others); first += kOthersPerStep) {
      const ItemList part =
          others.subspan(first, std::min(kOthersPerStep, std::ssize(others) - first));
      panel.computeDistances(context_, part, distances);
      const double* row = distances;
      for (const Index other : part) {
        const double weight = space_.getWeight(other);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (Index lane = 0; lane < width; ++lane) {
          laneSums.values[lane] += weight * row[lane];
          sum += weights[lane] * row[lane];
        }
        sums_[other] += sum;
        row += width;
      }
    }
    return laneSums;
  }

  Context& context_;
  const ItemSpace& space_;
  std::vector<Index> pending_;  // The items of no earlier panel.
  std::vector<double> sums_;    // Of each pending item's distances from the others.
  std::vector<std::uint8_t> isDone_;
};

// Also maps NaN, from weights that were overwritten, to a bound that can be sorted.
void raiseItemBound(Candidate& candidate, double bound) {
  if (bound > candidate.bound) candidate.bound = bound;
}

void raiseBoundsBySums(Context& context, const ItemSpace& space,
                       std::vector<Candidate>& candidates) {
  context.reserveMemory(16.0 * space.size(), "a sum for each item");
  std::vector<double> sums(space.size());
  space.boundDistanceSums(context, tiles::createIndexRange(space.size()), sums.data());
  for (Candidate& candidate : candidates)
    raiseItemBound(candidate, sums[candidate.index] / space.traits().totalWeight);
}

void raiseBoundsByPanels(Context& context, const ItemSpace& space, std::span<Candidate> rest) {
  SymmetricEnergies bounds(context, space);
  while (!rest.empty()) {
    const auto batch = rest.first(std::min(space.panelSize(), std::ssize(rest)));
    const std::vector<Index> items = getIndices(batch);
    const auto panel = space.createBoundPanel(context, items);
    if (!panel) return;
    const std::vector<double> energies = bounds.compute(*panel, items);
    for (std::size_t i = 0; i < batch.size(); ++i) raiseItemBound(batch[i], energies[i]);
    rest = rest.subspan(batch.size());
  }
}

// Runs trimed while a distance row prunes more candidates than panels would evaluate in its time.
void pruneByTriangles(Context& context, const ItemSpace& space, std::vector<Candidate>& candidates,
                      Ranking& ranking) {
  const double minPruned = kRowsPerTrial * 2 * space.getRowPairCost() / space.pairCost();
  for (std::size_t count = candidates.size(); count > minPruned; count = candidates.size()) {
    advanceBestFirst(context, space, candidates, kRowsPerTrial, ranking);
    if (count - candidates.size() < minPruned) return;
  }
}

void evaluateInPanels(Context& context, const ItemSpace& space,
                      std::span<const Candidate> candidates, bool canPrune, Ranking& ranking) {
  SymmetricEnergies energies(context, space);
  std::vector<Index> items;
  for (auto next = candidates.begin(); next != candidates.end(); items.clear()) {
    context.reportProgress("rows", 1.0 * (next - candidates.begin()) / candidates.size());
    for (; next != candidates.end() && std::ssize(items) < space.panelSize(); ++next) {
      if (!canPrune || !ranking.tryPrune(*next)) items.push_back(next->index);
    }
    if (items.empty()) return;
    const std::vector<double> values = energies.compute(*space.createPanel(context, items), items);
    for (std::size_t i = 0; i < items.size(); ++i) ranking.offer(items[i], values[i]);
    ranking.addRowCount(std::ssize(items));
  }
}

}  // namespace

const char* searchItems(Context& context, const ItemSpace& space, const Query& query,
                        Ranking& ranking) {
  if (query.method == Method::kAuto && searchByColumnSums(context, space, query, ranking))
    return "columnSums";
  std::vector<Candidate> candidates = createCandidates(context, query, space.size());
  if (query.method == Method::kBrute || std::ssize(candidates) <= query.tuning.maxPairwiseRows) {
    evaluateInPanels(context, space, candidates, false, ranking);
    return query.method == Method::kBrute ? "brute" : "pairwise";
  }
  raiseBoundsBySums(context, space, candidates);
  raiseBoundsByPanels(context, space, candidates);
  if (space.traits().hasTriangleInequality) pruneByTriangles(context, space, candidates, ranking);
  std::sort(candidates.begin(), candidates.end());
  evaluateInPanels(context, space, candidates, true, ranking);
  return "prunedPairs";
}

}  // namespace exemplars
