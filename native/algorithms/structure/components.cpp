#include "algorithms/structure/components.h"

#include "core/linear_algebra.h"
#include "core/median.h"
#include "core/stratified_sample.h"

namespace exemplars::structure {
namespace {

using namespace linear_algebra;

constexpr Index kCentreRows = 15;
// No row is further from the centre than this many times the median distance.
constexpr double kMaxDistanceRatio = 30;
// The axes between clusters have much more variance than the others, so they converge first.
constexpr int kSubspaceIterations = 5;
// An axis that orthogonalization shrinks by more than this is rounding error.
constexpr double kMinAxisFraction = 1e-10;

// Padded rows about their weighted mean. Rows that are not finite become the centre.
Matrix<double> centreRows(Context& context, const Sample& sample, Random& random) {
  const Index size = sample.values.rows(), columns = sample.values.cols();
  const std::vector<Index> central = drawStratified(size, kCentreRows, random);
  Array<double> centre(columns), values(central.size()), distances(size);
  for (Index c = 0; c < columns; ++c) {
    for (Index i = 0; i < values.size(); ++i) values[i] = sample.values(central[i], c);
    centre[c] = median(values);
  }
  Matrix<double> rows = Matrix<double>::Zero(size, padToLanes(columns));
  for (Index i = 0; i < size; ++i) {
    context.throwIfCancelled();
    for (Index c = 0; c < columns; ++c) rows(i, c) = sample.values(i, c) - centre[c];
    if (!std::isfinite(rows.row(i).sum())) rows.row(i).setZero();
    const double distance = rows.row(i).cwiseAbs().maxCoeff();
    distances[i] = distance > 0 ? distance : std::nan("");
  }
  const double maxDistance = kMaxDistanceRatio * median(distances);
  const double totalWeight = sample.weights.sum();
  Matrix<double> mean = Matrix<double>::Zero(1, rows.cols());
  for (Index i = 0; i < size; ++i) {
    if (std::isnan(distances[i])) continue;
    rows.row(i) /= std::max(distances[i], maxDistance);
    addScaled(mean.data(), sample.weights[i] / totalWeight, &rows(i, 0), rows.cols());
  }
  for (Index i = 0; i < size; ++i) addScaled(&rows(i, 0), -1, mean.data(), rows.cols());
  return rows;
}

// Modified Gram-Schmidt. A dependent axis becomes 0.
void orthonormalize(Matrix<double>& axes) {
  for (Index j = 0; j < axes.rows(); ++j) {
    double* axis = &axes(j, 0);
    const double minNorm = kMinAxisFraction * std::sqrt(dot(axis, axis, axes.cols()));
    for (Index l = 0; l < j; ++l)
      addScaled(axis, -dot(axis, &axes(l, 0), axes.cols()), &axes(l, 0), axes.cols());
    const double norm = std::sqrt(dot(axis, axis, axes.cols()));
    axes.row(j) *= norm > minNorm ? 1 / norm : 0;
  }
}

}  // namespace

// Subspace iteration from random axes.
Matrix<double> computePrincipalScores(Context& context, const Sample& sample, Index count,
                                      Random& random) {
  const Index size = sample.values.rows(), columns = sample.values.cols();
  context.reserveMemory(16.0 * size * padToLanes(columns), "the test for clusters");
  const Matrix<double> rows = centreRows(context, sample, random);
  count = std::min(count, columns);
  Matrix<double> axes = Matrix<double>::Zero(count, rows.cols()), scores(size, padToLanes(count));
  for (Index j = 0; j < count; ++j) {
    for (Index c = 0; c < columns; ++c) axes(j, c) = random.uniform() - 0.5;
  }
  for (int iteration = 0;; ++iteration) {
    orthonormalize(axes);
    const PackedVectors vectors(axes, columns);
    context.parallelForRanges(size, 4 * kTileRows, [&](Index first, Index rowCount) {
      vectors.multiply(&rows(first, 0), rowCount, &scores(first, 0), scores.cols());
    });
    if (iteration == kSubspaceIterations) return scores.leftCols(count);
    axes.setZero();
    for (Index i = 0; i < size; ++i) {
      context.throwIfCancelled();
      for (Index j = 0; j < count; ++j)
        addScaled(&axes(j, 0), sample.weights[i] * scores(i, j), &rows(i, 0), rows.cols());
    }
  }
}

}  // namespace exemplars::structure
