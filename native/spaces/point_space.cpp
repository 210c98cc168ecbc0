#include "spaces/point_space.h"

#include "metrics/chunk.h"

namespace exemplars {
namespace {

// About 5 µs of work, so that even one row of 100,000 points in 2-d spreads over the cores.
Index getRowsPerTask(Index dimensions) {
  return roundUp(ceilDiv(1 << 16, dimensions + 6), Chunk::getOptimalRowCount(dimensions));
}

}  // namespace

Matrix<double> mapToSphere(Context& context, Metric metric, const Points& rows) {
  const MetricTransform sphere{metric, 3};
  context.reserveMemory(24.0 * rows.rows, "the points on the sphere");
  Matrix<double> points(rows.rows, sphere.dimensions);
  context.parallelForRanges(rows.rows, 8 * kChunkRows, [&](Index first, Index count) {
    points.middleRows(first, count) = toPoints(sphere, rows.slice(first, count), first);
  });
  return points;
}

PointSpace::PointSpace(Context& context, const MetricTransform& transform, const Points& rows)
    : Space({rows.rows, rows.weights, transform.totalWeight, true,
             transform.metric->hasTriangleInequality, transform.metric->resolution}),
      transform_(transform),
      rows_(rows) {
  if (rows.columns == transform.dimensions) return;
  onSphere_ = mapToSphere(context, transform.metric, rows);
  rows_ = Points::of(onSphere_, rows.weights);
}

double PointSpace::computeRow(Context& context, Index from, double* out) const {
  const Matrix<double> source = toPoints(transform_, rows_.slice(from, 1), from);
  const Index step = getRowsPerTask(transform_.dimensions);
  Array<double> sums = Array<double>::Zero(ceilDiv(size(), step));
  context.parallelForRanges(size(), step, [&](Index first, Index count) {
    double sum = 0;
    forEachChunk(transform_, rows_.slice(first, count), first, [&](const Chunk& chunk) {
      const PerRow distances = chunk.distances(source.data());
      Array<double>::Map(out + chunk.first(), chunk.size()) = distances;
      sum += (distances * chunk.weights()).sum();
    });
    sums[first / step] = sum;
  });
  return sums.sum() / traits().totalWeight;
}

}  // namespace exemplars
