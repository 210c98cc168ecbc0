// The A step: the nearest point to each row in the convex hull of the archetypes.
#pragma once

#include "algorithms/archetypes/qr_simplex.h"
#include "core/context.h"
#include "core/linear_algebra.h"

namespace exemplars::archetypes {

// An RSS below this fraction of the variance is the rounding error of the coordinates.
inline constexpr double kZeroRss = 1e-29;

// The archetypes and their precomputed inner products.
struct Hull {
  Matrix<double> vertices;  // k padded, scaled rows.
  PackedVectors vectors;
  Matrix<double> gram;  // One more row holds its diagonal.
  EXEMPLARS_FIELDS(vertices, vectors, gram)

  Hull() = default;
  Hull(Context& context, Matrix<double> vertices, Index columns);

  Index size() const { return vertices.rows(); }
  Gram getGram() const { return {gram.data(), &gram(size(), 0), size(), gram.cols()}; }
  double getMaxSquaredNorm() const { return gram.row(size()).maxCoeff(); }
};

// Scratch space for one thread's projections.
class Projector {
 public:
  // Errors that are negligible relative to `expectedRss` are accepted; 0 resolves every row.
  Projector(Context& context, const Hull& hull, double expectedRss, Index tileRows = kTileRows,
            double gramResolution = kGramResolution);

  // The tile of padded rows must outlive their projections.
  void loadTile(const double* tile, Index count);

  // Projects row i of the tile and returns its squared distance from the hull.
  double project(Index i, std::span<const Vertex> warmStart = {});

  // As project(), with one archetype excluded.
  double projectWithout(Vertex excluded, Index i, std::span<const Vertex> warmStart);

  // Of the last projection: the archetypes used, their shares, and the row minus their mixture.
  std::span<const Vertex> support() const { return support_; }
  std::span<const double> shares() const { return shares_; }
  const double* residual() const { return residual_.data(); }

  // Whether a squared distance that project() returned is more than its rounding error.
  bool isNonZero(double squaredDistance) const { return squaredDistance > roundingError_; }

 private:
  double projectByGram(Index i, std::span<const Vertex> warmStart);
  double projectByQr(Index i, std::span<const Vertex> warmStart);
  bool hasZeroResidual(Index i) const;
  bool isInterior(Index i, double squaredDistance) const;

  const Hull& hull_;
  const double expectedRss_, minGramDistance_, roundingError_;
  const double* tile_ = nullptr;
  Matrix<double> products_;
  Vector<double> residual_;
  SimplexSolver solver_;
  QrSimplexSolver qrSolver_;
  std::vector<const double*> vertexRows_;
  Index excludedVertex_ = -1;
  std::span<const Vertex> support_;
  std::span<const double> shares_;
};

// The curvature assigned to a row inside the hull. The true one is 0; this one bounds the step.
inline constexpr double kInteriorCurvature = 0.02;

// A row's mixture compensates for steps within its face, which spans supportSize - 1 dimensions.
inline double getCurvature(Index supportSize, Index columns, bool hasResidual) {
  return std::max(hasResidual * (1 - (supportSize - 1.0) / columns), kInteriorCurvature);
}

// The input of the B step. With mixtures a, residuals r and weights w, adding D to the archetypes
// changes the RSS by about -2·<negativeGradient, D> + <D, hessian·D>.
struct QuadraticModel {
  double rss = 0;
  Array<double> shares;             // Σ w·a
  Matrix<double> negativeGradient;  // Σ w·a·rᵀ
  Matrix<double> hessian;           // Σ w·a·aᵀ, discounted by the dimension of each face.
  EXEMPLARS_FIELDS(rss, shares, negativeGradient, hessian)

  QuadraticModel() = default;
  explicit QuadraticModel(const Hull& hull);

  void add(const Projector& projection, double squaredDistance, double weight, Index columns);
  void merge(const QuadraticModel& later) {
    rss += later.rss;
    shares += later.shares;
    negativeGradient += later.negativeGradient;
    hessian += later.hessian;
  }
};

}  // namespace exemplars::archetypes
