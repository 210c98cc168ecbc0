#include "algorithms/kmedoids/centroids.h"

#include "metrics/chunk.h"

namespace exemplars::kmedoids {
namespace {

// The values that one task reads, and its least rows for each centroid that it must merge.
constexpr Index kTaskValues = 1 << 16, kTaskRowsPerLabel = 8;

struct CentroidSums {
  Matrix<double> offsets;
  Array<double> weights;

  void merge(const CentroidSums& later) {
    offsets += later.offsets;
    weights += later.weights;
  }
};

}  // namespace

Array<double> computeCentroidSquares(Context& context, const MetricTransform& transform,
                                     const Points& rows, std::span<const std::int32_t> labels,
                                     std::span<const double> weights, Index labelCount) {
  const Index width = transform.dimensions;
  const Index step = std::max(ceilDiv(kTaskValues, width), kTaskRowsPerLabel * labelCount);
  const Index taskCount = ceilDiv(rows.rows, step);
  // Calls visit(row, point − getOrigin(row)) for the rows of one task.
  const auto forEachOffset = [&](Index task, const auto& getOrigin, const auto& visit) {
    Eigen::RowVectorXd offset(width);
    const Index first = task * step;
    forEachChunk(transform, rows.slice(first, std::min(step, rows.rows - first)), first,
                 [&](const Chunk& chunk) {
                   context.throwIfCancelled();
                   for (Index i = 0; i < chunk.size(); ++i) {
                     chunk.copyOffset(i, getOrigin(chunk.first() + i), 1, offset.data());
                     visit(chunk.first() + i, offset);
                   }
                 });
  };

  const CentroidSums sums = context.parallelReduce(taskCount, [&](Index task, int) {
    CentroidSums part{Matrix<double>::Zero(labelCount, width), Array<double>::Zero(labelCount)};
    const auto add = [&](Index row, const auto& offset) {
      part.offsets.row(labels[row]) += weights[row] * offset;
      part.weights[labels[row]] += weights[row];
    };
    forEachOffset(task, [&](Index) { return transform.centre.data(); }, add);
    return part;
  });
  const Matrix<double> centroids =
      (sums.offsets.array().colwise() / sums.weights).rowwise() + transform.centre.transpose();

  Array<double> squares(rows.rows);
  context.parallelFor(taskCount, [&](Index task, int) {
    forEachOffset(
        task, [&](Index row) { return centroids.row(labels[row]).data(); },
        [&](Index row, const auto& offset) { squares[row] = offset.squaredNorm(); });
  });
  return squares;
}

}  // namespace exemplars::kmedoids
