#include "algorithms/selection/neighbour_search.h"

namespace exemplars::selection {
namespace {

class RowSearch final : public NeighbourSearch {
 public:
  explicit RowSearch(const Space& space) : NeighbourSearch("distanceRows", 4), space_(space) {}

  void search(Context& context, std::span<const Index> sources, const Array<float>& limits,
              Sink sink) const override {
    context.parallelFor(sources.size(), [&](Index task, int) {
      Array<double> distances(space_.size());
      space_.computeRow(context, sources[task], distances.data());
      reportRow(sources[task], limits, sink,
                [&](Index item) { return toLowerBound(distances[item]); });
    });
  }

 private:
  const Space& space_;
};

}  // namespace

std::unique_ptr<NeighbourSearch> createRowSearch(const Space& space) {
  return std::make_unique<RowSearch>(space);
}

}  // namespace exemplars::selection
