// The products with a d×d matrix that dominate the bounds in high dimensions: building M = Σ z·zᵀ,
// and bounding uᵀMu. They touch one triangle of M.
#pragma once

#include "core/context.h"
#include "core/kernel.h"

namespace exemplars {

// Rows of u that are multiplied at once: as many as stay in the L2 cache for d near 1,000.
inline constexpr Index kGramBatch = 120;
// Rows of z that are multiplied at once. More amortize the update of M, and round more coarsely.
inline constexpr Index kOuterProductBatch = 352;

// The row length for z, u and M: whole vectors, and an odd number of cache lines, so that a column
// does not fall into a few cache sets. The padding holds zeros.
constexpr Index getGramStride(Index dimensions) { return (ceilDiv(dimensions, 16) | 1) * 16; }

// Rounds the first `count` rows to int8, and adds their z·zᵀ to the upper triangle of `gram`, and
// to some of the rest. Returns an upper bound on the sum of the squared rounding errors.
double addOuterProducts(Context& context, const Matrix<float>& rows, Index count,
                        Matrix<float>& gram);

// An upper bound on the eigenvalues of the symmetric matrix whose upper triangle is in `gram`.
double boundEigenvalues(Context& context, const Matrix<float>& gram);

// uᵀUu for each of the first `count` rows, where U is upper triangular.
Array<float> computeQuadraticForms(Context& context, const Matrix<float>& rows, Index count,
                                   const Matrix<float>& triangle);

}  // namespace exemplars
