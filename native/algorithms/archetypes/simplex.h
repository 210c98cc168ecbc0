// Least squares on the simplex: minimise |x - sum_j a_j z_j|^2 over a >= 0 with sum_j a_j = 1.
//
// Wolfe's nearest-point method ("Finding the nearest point in a polytope", 1976), on the inner
// products z_i.z_j and z_j.x alone. The support is orthogonalised against its first member, the
// anchor, so the weights sum to 1 by construction and need no penalty. Each level of that
// orthogonalisation is kept for all points at once: adding a point is a few vector operations.
#pragma once

#include <span>

#include "core/context.h"
#include "core/linear_algebra.h"

namespace exemplars::archetypes {

using namespace linear_algebra;

// Loops across points keep a group of up to four vectors in registers.
inline int getGroupSize(Index points) {
  return points <= kLanes ? 1 : points <= 2 * kLanes ? 2 : 4;
}

// The stride of an array that has one value for each point.
inline Index padToGroups(Index points) { return roundUp(points, getGroupSize(points) * kLanes); }

using Vertex = std::uint16_t;  // The index of one of the points z_j.
inline constexpr Index kMaxVertices = 65535;

// As a point's product with x, excludes it from the solution. The padding must hold it too.
inline constexpr double kExcludedProduct = -1e200;

// A squared height below this fraction of the products that it is computed from is rounding error.
inline constexpr double kHeightTolerance = 2e-14;

// A view of the inner products of `size` points, in rows that are padded with finite values.
struct Gram {
  const double* data;
  const double* squaredNorms;  // Its diagonal, padded likewise.
  Index size;
  Index stride;  // At least paddedWidth(size).

  const double* row(Index i) const { return data + i * stride; }
};

class SimplexSolver {
 public:
  explicit SimplexSolver(Context& context) : context_(context) {}

  // Solves for the x that has these `products` with the points, starting from support `warmStart`.
  void solve(const Gram& gram, const double* products, std::span<const Vertex> warmStart = {});

  // The last solution: affinely independent points and their positive weights.
  std::span<const Vertex> support() const { return {support_.data(), size_}; }
  std::span<const double> weights() const { return {weights_.data(), size_}; }

 private:
  template <int kGroup>
  class Kernel;

  void reserve(Index levels, Index width);

  Context& context_;

  // Level t describes the nearest point y to x in the affine hull of the first t + 1 members.
  Index capacity_ = 0;
  Index width_ = 0;
  Vector<double> slopes_;       // (z_j - anchor).(y - x), for every j.
  Vector<double> heights_;      // The squared distance of z_j from that hull, for every j.
  Vector<double> affine_;       // The weights of y.
  Vector<double> axes_;         // (z_j - anchor).u for every j, where u is the level's new axis.
  Vector<double> axisWeights_;  // u as a combination of the members.
  std::vector<double> inverseNorms_;  // -1 / |u|^2

  std::vector<Vertex> support_;
  std::vector<double> weights_;
  std::size_t size_ = 0;
};

}  // namespace exemplars::archetypes
