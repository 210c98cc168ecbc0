#include "algorithms/archetypes/hull.h"

#include <utility>

namespace exemplars::archetypes {
namespace {

// The squared distance that SimplexSolver may report for a row inside the hull.
constexpr double kGramError = 1e-22;
// A residual below this fraction of the sum of its terms' magnitudes is rounding error.
constexpr double kResidualTolerance = 1e-14;

}  // namespace

Hull::Hull(Context& context, Matrix<double> rows, Index columns)
    : vertices(std::move(rows)),
      vectors(vertices, columns),
      gram(Matrix<double>::Zero(size() + 1, padToGroups(size()))) {
  for (Index first = 0; first < size(); first += kTileRows) {
    context.throwIfCancelled();
    vectors.multiply(&vertices(first, 0), std::min(kTileRows, size() - first), &gram(first, 0),
                     gram.cols());
  }
  for (Index j = 0; j < size(); ++j) gram(size(), j) = gram(j, j);
}

Projector::Projector(Context& context, const Hull& hull, double expectedRss, Index tileRows,
                     double gramResolution)
    : hull_(hull),
      expectedRss_(expectedRss),
      minGramDistance_(gramResolution * hull.getMaxSquaredNorm()),
      roundingError_(expectedRss < minGramDistance_ ? kZeroRss : kGramError),
      products_(Matrix<double>::Constant(tileRows, hull.gram.cols(), kExcludedProduct)),
      residual_(hull.vertices.cols()),
      solver_(context),
      qrSolver_(context, hull.vectors.transposed.rows()) {}

void Projector::loadTile(const double* tile, Index count) {
  tile_ = tile;
  hull_.vectors.multiply(tile, count, products_.data(), products_.cols());
  const Index last = padToLanes(hull_.size()) - kLanes;
  Eigen::Array<double, kLanes, 1> padding;
  for (Index lane = 0; lane < kLanes; ++lane)
    padding[lane] = last + lane < hull_.size() ? 0 : kExcludedProduct;
  for (Index i = 0; i < count; ++i) addScaled(&products_(i, last), 1, padding.data(), kLanes);
}

double Projector::project(Index i, std::span<const Vertex> warmStart) {
  const double distance = projectByGram(i, warmStart);
  if (!(std::max(distance, expectedRss_) < minGramDistance_)) return distance;
  if (!isInterior(i, distance) && !hasZeroResidual(i)) {
    return projectByQr(i, warmStart.empty() ? support_ : warmStart);
  }
  residual_.setZero();
  return 0;
}

// Whether the mixture reproduces every coordinate of the row, which is optimal at any conditioning.
bool Projector::hasZeroResidual(Index i) const {
  for (Index c = 0; c < residual_.size(); c += kLanes) {
    Lanes magnitude = abs(Lanes::load(tile_ + i * residual_.size() + c));
    for (std::size_t t = 0; t < support_.size(); ++t) {
      const Lanes vertex = Lanes::load(&hull_.vertices(support_[t], c));
      magnitude = mulAdd(Lanes::broadcast(shares_[t]), abs(vertex), magnitude);
    }
    const Lanes tolerance = Lanes::broadcast(kResidualTolerance) * magnitude;
    if ((tolerance - abs(Lanes::load(&residual_[c]))).reduceMin() < 0) return false;
  }
  return true;
}

// Whether the support is a full-dimensional simplex, and the row is further from each of its facets
// than the error of the projection.
bool Projector::isInterior(Index i, double squaredDistance) const {
  if (std::ssize(support_) <= hull_.vectors.transposed.rows()) return false;
  const double *row = tile_ + i * residual_.size(), minShare = std::ranges::min(shares_);
  return squaredDistance < kHeightTolerance * minShare * minShare * dot(row, row, residual_.size());
}

double Projector::projectByQr(Index i, std::span<const Vertex> warmStart) {
  vertexRows_.resize(hull_.size());
  for (Index j = 0; j < hull_.size(); ++j) {
    vertexRows_[j] = j == excludedVertex_ ? nullptr : &hull_.vertices(j, 0);
  }
  qrSolver_.solve(vertexRows_, tile_ + i * residual_.size(), warmStart);
  support_ = qrSolver_.support();
  shares_ = qrSolver_.weights();
  residual_ = qrSolver_.residual();
  return residual_.squaredNorm();
}

double Projector::projectByGram(Index i, std::span<const Vertex> warmStart) {
  solver_.solve(hull_.getGram(), &products_(i, 0), warmStart);
  support_ = solver_.support();
  shares_ = solver_.weights();
  const Index stride = residual_.size(), size = support().size();
  const double *row = tile_ + i * stride, *vertices = hull_.vertices.data(),
               *share = shares().data();
  const Vertex* vertex = support().data();
  double* residual = residual_.data();
  Lanes squares = Lanes::broadcast(0);
  for (Index c = 0; c < stride; c += kLanes) {
    Lanes difference = Lanes::load(row + c);
    for (Index t = 0; t < size; ++t) {
      difference =
          difference - Lanes::broadcast(share[t]) * Lanes::load(vertices + vertex[t] * stride + c);
    }
    difference.store(residual + c);
    squares = mulAdd(difference, difference, squares);
  }
  return squares.sum();
}

double Projector::projectWithout(Vertex excluded, Index i, std::span<const Vertex> warmStart) {
  const double product = std::exchange(products_(i, excluded), kExcludedProduct);
  // A hull of one archetype has no other to project on.
  excludedVertex_ = hull_.size() > 1 ? excluded : -1;
  const double distance = project(i, warmStart);
  excludedVertex_ = -1;
  products_(i, excluded) = product;
  return distance;
}

QuadraticModel::QuadraticModel(const Hull& hull)
    : shares(Array<double>::Zero(hull.size())),
      negativeGradient(Matrix<double>::Zero(hull.size(), hull.vertices.cols())),
      hessian(Matrix<double>::Zero(hull.size(), hull.size())) {}

void QuadraticModel::add(const Projector& projection, double squaredDistance, double weight,
                         Index columns) {
  const Vertex* vertex = projection.support().data();
  const double* share = projection.shares().data();
  const Index size = projection.support().size();
  const double curvature =
      weight * getCurvature(size, columns, projection.isNonZero(squaredDistance));
  rss += weight * squaredDistance;
  for (Index t = 0; t < size; ++t) {
    addScaled(&negativeGradient(vertex[t], 0), weight * share[t], projection.residual(),
              negativeGradient.cols());
    shares[vertex[t]] += weight * share[t];
    double* coupling = &hessian(vertex[t], 0);
    const double scaledShare = curvature * share[t];
    for (Index u = 0; u < size; ++u) coupling[vertex[u]] += scaledShare * share[u];
  }
}

}  // namespace exemplars::archetypes
