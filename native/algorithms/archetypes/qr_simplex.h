// The problem of simplex.h, solved on coordinates by a QR factorisation of the support's edges.
//
// Inner products square the condition number, so they cannot resolve a residual below about 1e-7 of
// the points' norms, as with a dominant column or a far outlier. This solver is several times
// slower, and its error is that of the coordinates themselves.
#pragma once

#include "algorithms/archetypes/simplex.h"

namespace exemplars::archetypes {

// SimplexSolver resolves squared distances down to this fraction of the points' squared norms.
inline constexpr double kGramResolution = 1e-9;

class QrSimplexSolver {
 public:
  QrSimplexSolver(Context& context, Index columns)
      : context_(context), columns_(columns), stride_(padToLanes(columns)) {}

  // `points` and `target` are padded rows; one point may be null, which excludes it. `warmStart` is
  // the initial support.
  void solve(std::span<const double* const> points, const double* target,
             std::span<const Vertex> warmStart);

  // The last solution. The first member's weight is never tiny, so sums can be taken relative to
  // it.
  std::span<const Vertex> support() const { return support_; }
  std::span<const double> weights() const { return weights_; }

  // The target minus the solution. It is orthogonal to the support's edges to componentwise
  // precision, so its product with a long vector has the correct sign.
  const Vector<double>& residual() const { return residual_; }

 private:
  void subtractAnchor(const double* row, double* difference) const;
  void orthogonalize(double* vector, Index axisCount, double* coefficients) const;
  void solveAffine();
  void removeMember(Index index);
  void restoreFeasibility();
  bool anchorAtHeaviestMember();
  Index findEnteringPoint() const;

  Context& context_;
  const Index columns_, stride_;
  std::span<const double* const> points_;
  const double* target_ = nullptr;

  std::vector<Vertex> support_;  // Edges start at its first member, the anchor.
  std::vector<double> weights_, affineWeights_;
  std::vector<bool> isExcluded_;
  Index axisCount_ = 0;    // The leading edges whose factorisation is up to date.
  Matrix<double> axes_;    // Qᵀ
  Matrix<double> factor_;  // Rᵀ
  Vector<double> residual_;
};

}  // namespace exemplars::archetypes
