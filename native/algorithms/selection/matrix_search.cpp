// For few rows, a dense matrix of bounds costs less to fill and to scan than lists do.
#include "algorithms/medoid/ranking.h"
#include "algorithms/selection/quantized_points.h"

namespace exemplars::selection {
namespace {

constexpr Index kRowsPerTask = 256;

class MatrixSearch final : public NeighbourSearch {
 public:
  MatrixSearch(Context& context, const GatheredSpace& space)
      : NeighbourSearch("boundMatrix", 8), space_(space) {
    const Index size = space.size(), stride = roundUp(size, Simd<float>::kLanes);
    const MetricTransform& transform = space.transform();
    const QuantizedPoints<std::int16_t> points(context, transform, space.rows());
    context.reserveMemory(1.0 * sizeof(float) * size * stride, "a matrix of all pairs");
    bounds_.resize(size, stride);
    bounds_.rightCols(stride - size).setZero();
    points.rows().fillMatrix(context, PairQuantity::kSquaredDistance, bounds_.data(), stride);
    context.parallelForRanges(size, kRowsPerTask, [&](Index first, Index count) {
      for (Index row = first; row < first + count; ++row) {
        points.computeBounds(points, row, 0, size, &bounds_(row, 0), &bounds_(row, 0));
      }
    });
  }

  void search(Context&, std::span<const Index> sources, const Array<float>& limits,
              Sink sink) const override {
    for (const Index source : sources) {
      reportRow(source, limits, sink,
                [row = &bounds_(source, 0)](Index item) { return row[item]; });
    }
  }

  std::optional<Index> findMedoid(Context& context) const override {
    const double factor = (1 - getSumError()) / space_.traits().totalWeight;
    std::vector<Candidate> candidates(space_.size());
    for (Index item = 0; item < space_.size(); ++item) {
      candidates[item] = {item, sumWeighted(getRow(item)) * factor};
    }
    // Testing each bound against the first energy leaves few candidates, with no need to sort.
    std::iter_swap(candidates.begin(), std::min_element(candidates.begin(), candidates.end()));
    Ranking ranking(Query{});
    Array<double> distances(space_.size());
    for (const Candidate& candidate : candidates) {
      if (ranking.tryPrune(candidate)) continue;
      ranking.offer(candidate.index, space_.computeRow(context, candidate.index, distances.data()));
    }
    return ranking.getResult(context).top[0].index;
  }

  bool canBoundGains() const override { return true; }

  double boundGain(Index source, const Array<float>& limits) const override {
    return sumWeighted((limits - getRow(source)).max(0.0F)) * (1 + getSumError());
  }

 private:
  // The float32 sum has a relative error below getSumError().
  template <class Terms>
  double sumWeighted(const Terms& terms) const {
    const double* weights = space_.traits().weights;
    if (!weights) return terms.sum();
    return (terms.template cast<double>() * Array<double>::Map(weights, space_.size())).sum();
  }
  double getSumError() const { return 0x1p-23 * space_.size(); }

  Eigen::Map<const Array<float>> getRow(Index item) const {
    return {&bounds_(item, 0), space_.size()};
  }

  const Space& space_;
  Matrix<float> bounds_;
};

}  // namespace

std::unique_ptr<NeighbourSearch> createMatrixSearch(Context& context, const GatheredSpace& space) {
  return std::make_unique<MatrixSearch>(context, space);
}

}  // namespace exemplars::selection
