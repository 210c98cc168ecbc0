#include "algorithms/structure/geometry.h"

#include <numbers>

#include "algorithms/structure/components.h"
#include "algorithms/structure/noise.h"
#include "core/error.h"
#include "core/stratified_sample.h"

namespace exemplars::structure {
namespace {

// Each costs a distance row, which in a graph is a search.
constexpr Index kLandmarkCount = 32;
// Distances that are not Euclidean bend the features of noise, which makes shallow valleys.
constexpr double kMaxLandmarkValleyRatio = 0.6;

}  // namespace

std::vector<Index> drawItems(Index count, const double* weights, Index size, Random& random) {
  if (!weights) return drawStratified(count, size, random);
  std::vector<Index> weighted;
  for (Index i = 0; i < count; ++i) {
    if (weights[i] > 0) weighted.push_back(i);
  }
  if (weighted.empty()) throw createInputChangedError();
  std::vector<Index> items = drawStratified(weighted.size(), size, random);
  for (Index& item : items) item = weighted[item];
  return items;
}

Vector<double> gatherWeights(const Space& space, std::span<const Index> items) {
  const double* weights = space.traits().weights;
  Vector<double> gathered(items.size());
  for (Index i = 0; i < gathered.size(); ++i) gathered[i] = weights ? weights[items[i]] : 1;
  return gathered;
}

Sample computeLandmarkDistances(Context& context, const Space& space, std::span<const Index> items,
                                Random& random) {
  const std::vector<Index> landmarks = drawStratified(items.size(), kLandmarkCount, random);
  Matrix<double> distances(landmarks.size(), items.size());
  context.parallelFor(distances.rows(), [&](Index j, int) {
    space.computePartialRow(context, items[landmarks[j]], items, &distances(j, 0));
  });
  return {distances.transpose(), gatherWeights(space, items)};
}

void flattenSphere(Matrix<double>& rows) {
  const auto normalize = [](auto&& row) {
    const double magnitude = row.cwiseAbs().maxCoeff();
    if (!(magnitude > 0)) return;
    row /= magnitude;
    row /= row.norm();
  };
  Matrix<double> pole = Matrix<double>::Zero(1, rows.cols());
  for (Index i = 0; i < rows.rows(); ++i) {
    normalize(rows.row(i));
    pole.row(0) += rows.row(i);
  }
  if (pole.norm() < 1e-9) pole.row(0) = rows.row(0);
  normalize(pole.row(0));
  for (Index i = 0; i < rows.rows(); ++i) {
    const double cosine = rows.row(i).dot(pole.row(0));
    rows.row(i) -= cosine * pole.row(0);
    const double sine = rows.row(i).norm();
    // The antipode has no direction, so any vector orthogonal to the others represents it.
    if (sine < 1e-12 && cosine < 0) {
      rows.row(i) = std::numbers::pi * pole.row(0);
    } else if (sine > 0) {
      rows.row(i) *= std::atan2(sine, cosine) / sine;
    }
  }
}

bool findGroupsInRows(Context& context, Sample rows, Index k, Random& random,
                      double maxValleyRatio) {
  rows.weights /= rows.weights.maxCoeff();
  rows.values = computePrincipalScores(context, rows, kMaxAxisCount, random);
  return clustersBetterThanNoise(context, rows, k, maxValleyRatio, random.bits());
}

// The features are the squared distances, less their mean. For Euclidean distances, that is an
// affine map of the coordinates.
bool findGroupsInDistances(Context& context, Sample landmarkDistances, Index k, Random& random) {
  Matrix<double>& features = landmarkDistances.values;
  const std::span values(features.data(), features.size());
  double unit = std::numeric_limits<double>::min();
  for (const double distance : values) {
    if (std::isfinite(distance)) unit = std::max(unit, distance);
  }
  for (double& value : values) value = std::isfinite(value) ? std::pow(value / unit, 2) : 2;
  for (Index i = 0; i < features.rows() && features.cols() > 1; ++i)
    features.row(i).array() -= features.row(i).mean();
  return findGroupsInRows(context, std::move(landmarkDistances), k, random,
                          kMaxLandmarkValleyRatio);
}

}  // namespace exemplars::structure
