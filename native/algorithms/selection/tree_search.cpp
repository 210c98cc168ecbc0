// Range search in a k-d tree (Bentley, 1975), for points of few dimensions.
#include <numeric>

#include "algorithms/selection/neighbour_search.h"
#include "metrics/chunk.h"

namespace exemplars::selection {
namespace {

constexpr Index kTreeSourcesPerTask = 16;
// Covers the rounding of unit vectors.
constexpr double kGapSlack = 2e-15;

class TreeSearch final : public NeighbourSearch {
 public:
  TreeSearch(Context& context, const GatheredSpace& space, Index leafSize)
      : NeighbourSearch("kdTree", kTreeSourcesPerTask),
        transform_(space.transform()),
        leafSize_(std::clamp<Index>(leafSize, 1, Chunk::getOptimalRowCount(transform_.dimensions))),
        items_(space.size()) {
    context.reserveMemory(space.size() * (16.0 * transform_.dimensions + 16), "a k-d tree");
    // NaN, from rows that were overwritten, must not reach a sort.
    points_ = toPoints(transform_, space.rows()).unaryExpr([](double x) {
      return std::isfinite(x) ? x : 0.0;
    });
    std::iota(items_.begin(), items_.end(), 0);
    splits_.resize(4 * ceilDiv(space.size(), leafSize_));
    build(context, {1, 0, space.size()});
    rows_ = gatherRows(space.rows(), items_, buffer_);
  }

  void search(Context& context, std::span<const Index> sources, const Array<float>& limits,
              Sink sink) const override {
    const double maxLimit = limits.maxCoeff();
    const double maxGap = (transform_.metric->isSquared ? std::sqrt(maxLimit) : maxLimit);
    context.parallelForRanges(sources.size(), kTreeSourcesPerTask, [&](Index first, Index count) {
      for (const Index source : sources.subspan(first, count)) {
        const double* point = &points_(source, 0);
        forEachLeaf({1, 0, rows_.rows}, point, maxGap + kGapSlack, [&](const Node& leaf) {
          context.throwIfCancelled();
          const Chunk chunk(transform_, rows_.slice(leaf.first, leaf.count), items_[leaf.first]);
          const PerRow distances = chunk.distances(point);
          Neighbour neighbours[kChunkRows];
          std::size_t length = 0;
          for (Index row = 0; row < leaf.count; ++row) {
            const auto item = static_cast<std::int32_t>(items_[leaf.first + row]);
            const float bound = toLowerBound(distances[row]);
            neighbours[length] = {item, bound};
            length += bound < limits[item];
          }
          if (length > 0) sink(source, {neighbours, length});
        });
      }
    });
  }

 private:
  // A range of items_. The root has index 1.
  struct Node {
    Index index, first, count;

    Node getLower() const { return {2 * index, first, count / 2}; }
    Node getUpper() const { return {2 * index + 1, first + count / 2, count - count / 2}; }
  };

  struct Split {
    Index axis;
    double value;
  };

  Index findWidestAxis(std::span<const Index> items) const {
    Array<double> minima = points_.row(items[0]), maxima = minima;
    for (const Index item : items) {
      for (Index axis = 0; axis < points_.cols(); ++axis) {
        minima[axis] = std::min(minima[axis], points_(item, axis));
        maxima[axis] = std::max(maxima[axis], points_(item, axis));
      }
    }
    Index axis = 0;
    (maxima - minima).maxCoeff(&axis);
    return axis;
  }

  void build(Context& context, const Node& node) {
    if (node.count <= leafSize_) return;
    context.throwIfCancelled();
    const auto items = std::span(items_).subspan(node.first, node.count);
    const Index axis = findWidestAxis(items);
    const auto median = items.begin() + node.count / 2;
    std::ranges::nth_element(items, median, {}, [&](Index item) { return points_(item, axis); });
    splits_[node.index] = {axis, points_(*median, axis)};
    build(context, node.getLower());
    build(context, node.getUpper());
  }

  template <class Visitor>
  void forEachLeaf(const Node& node, const double* point, double maxGap,
                   const Visitor& visit) const {
    if (node.count <= leafSize_) return visit(node);
    const double gap = point[splits_[node.index].axis] - splits_[node.index].value;
    if (gap <= maxGap) forEachLeaf(node.getLower(), point, maxGap, visit);
    if (-gap <= maxGap) forEachLeaf(node.getUpper(), point, maxGap, visit);
  }

  const MetricTransform& transform_;
  Index leafSize_;
  Matrix<double> points_;     // By item.
  std::vector<Index> items_;  // In the order of the leaves.
  std::vector<Split> splits_;
  Bytes buffer_;
  Points rows_;  // In the order of items_.
};

}  // namespace

std::unique_ptr<NeighbourSearch> createTreeSearch(Context& context, const GatheredSpace& space,
                                                  Index leafSize) {
  return std::make_unique<TreeSearch>(context, space, leafSize);
}

}  // namespace exemplars::selection
