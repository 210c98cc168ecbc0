#include "algorithms/selection/item_search.h"

#include "spaces/items/item_space.h"
#include "spaces/tiles.h"

namespace exemplars::selection {
namespace {

// Fewer sources would leave most lanes of a panel empty.
constexpr Index kMinPanelWidth = 4;
// A batch has this many panels, to run in parallel, unless that makes them narrower than a group.
constexpr Index kPanelsPerBatch = 8;
constexpr Index kTargetsPerStep = 256;
constexpr Index kQueriesPerTask = 16;
// The queries that measure how selective an index is.
constexpr Index kTrialQueries = 32;

// Passes on those of `items` whose distances, `stride` apart, are below their limits.
void reportNeighbours(Index source, ItemList items, const double* distances, Index stride,
                      const Array<float>& limits, NeighbourSearch::Sink sink) {
  Neighbour neighbours[kTargetsPerStep];
  for (Index first = 0; first < std::ssize(items); first += kTargetsPerStep) {
    std::size_t count = 0;
    for (Index i = first; i < std::min(first + kTargetsPerStep, std::ssize(items)); ++i) {
      const double distance = distances[i * stride];
      if (distance < limits[items[i]])
        neighbours[count++] = {static_cast<std::int32_t>(items[i]), toLowerBound(distance)};
    }
    if (count > 0) sink(source, {neighbours, count});
  }
}

// Every distance, from panels of the sources.
class PanelSearch final : public NeighbourSearch {
 public:
  explicit PanelSearch(const ItemSpace& space)
      : NeighbourSearch("panels", 2 * tiles::kGroupSize),
        space_(space),
        all_(tiles::createIndexRange(space.size())) {}

  void search(Context& context, ItemList sources, const Array<float>& limits,
              Sink sink) const override {
    const Index count = std::ssize(sources);
    if (count < kMinPanelWidth) {
      Array<double> row(space_.size());
      for (const Index source : sources) {
        space_.computePartialRow(context, source, all_, row.data());
        reportNeighbours(source, all_, row.data(), 1, limits, sink);
      }
      return;
    }
    const Index step =
        std::min(roundUp(ceilDiv(count, kPanelsPerBatch), tiles::kGroupSize), space_.panelSize());
    context.parallelForRanges(count, step, [&](Index offset, Index width) {
      const auto panel = space_.createPanel(context, sources.subspan(offset, width));
      Matrix<double> distances(kTargetsPerStep, width);
      for (Index first = 0; first < space_.size(); first += kTargetsPerStep) {
        context.throwIfCancelled();
        const ItemList targets =
            ItemList(all_).subspan(first, std::min(kTargetsPerStep, space_.size() - first));
        panel->computeDistances(context, targets, distances.data());
        for (Index lane = 0; lane < width; ++lane) {
          reportNeighbours(sources[offset + lane], targets, &distances(0, lane), width, limits,
                           sink);
        }
      }
    });
  }

 private:
  const ItemSpace& space_;
  std::vector<Index> all_;
};

// The distances of the candidates that an index finds.
class IndexSearch final : public NeighbourSearch {
 public:
  IndexSearch(const ItemSpace& space, std::unique_ptr<RangeIndex> index)
      : NeighbourSearch("rangeIndex", 2 * kQueriesPerTask),
        space_(space),
        index_(std::move(index)) {}

  void search(Context& context, ItemList sources, const Array<float>& limits,
              Sink sink) const override {
    context.parallelForRanges(std::ssize(sources), kQueriesPerTask, [&](Index first, Index count) {
      std::vector<Index> items;
      std::vector<double> distances;
      for (const Index source : sources.subspan(first, count)) {
        findDistinctCandidates(context, source, items);
        distances.resize(items.size());
        space_.computePartialRow(context, source, items, distances.data());
        reportNeighbours(source, items, distances.data(), 1, limits, sink);
      }
    });
  }

  // Whether its candidates cost less than every distance does in panels.
  bool isSelective(Context& context) const {
    std::vector<Index> items;
    double candidateCount = 0;
    for (Index trial = 0; trial < kTrialQueries; ++trial) {
      findDistinctCandidates(context, trial * space_.size() / kTrialQueries, items);
      candidateCount += items.size() - 1.0;
    }
    return candidateCount * space_.getRowPairCost() <
           kTrialQueries * space_.size() * space_.pairCost();
  }

 private:
  void findDistinctCandidates(Context& context, Index source, std::vector<Index>& items) const {
    items.clear();
    index_->findCandidates(context, source, items);
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
  }

  const ItemSpace& space_;
  std::unique_ptr<RangeIndex> index_;
};

}  // namespace

std::unique_ptr<NeighbourSearch> createItemSearch(Context& context, const Space& space,
                                                  double maxLimit) {
  const ItemSpace* items = asItemSpace(space);
  if (!items) return nullptr;
  if (maxLimit < kInfinity) {
    if (auto index = items->createRangeIndex(context, std::nextafter(maxLimit, 0.0))) {
      auto search = std::make_unique<IndexSearch>(*items, std::move(index));
      if (search->isSelective(context)) return search;
    }
  }
  return std::make_unique<PanelSearch>(*items);
}

}  // namespace exemplars::selection
