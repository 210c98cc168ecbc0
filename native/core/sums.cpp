#include "core/sums.h"

namespace exemplars {

double computeSum(const double* values, Index count, const double* weights) {
  constexpr Index kPiece = 1024;
  if (count > kPiece) {
    const Index half = roundUp(count / 2, kPiece);
    return computeSum(values, half, weights) +
           computeSum(values + half, count - half, weights ? weights + half : nullptr);
  }
  // An expression, unlike a Map, has no address to align to.
  const auto piece = Array<double>::Map(values, count);
  return weights ? (piece * Array<double>::Map(weights, count)).sum() : (piece * 1.0).sum();
}

}  // namespace exemplars
