// Kernels for float64 rows that are zero-padded to whole SIMD vectors, so loops need no remainder.
#pragma once

#include "core/fields.h"
#include "core/simd.h"

namespace exemplars::linear_algebra {

using Lanes = Simd<double>;
inline constexpr Index kLanes = Lanes::kLanes;

// Rows in a tile: a multiple of the product kernel's height that fits in cache.
inline constexpr Index kTileRows = 48;

inline Index padToLanes(Index columns) { return roundUp(columns, kLanes); }

inline double dot(const double* a, const double* b, Index length) {
  Lanes even = Lanes::broadcast(0), odd = even;
  Index c = 0;
  for (; c + kLanes < length; c += 2 * kLanes) {
    even = mulAdd(Lanes::load(a + c), Lanes::load(b + c), even);
    odd = mulAdd(Lanes::load(a + c + kLanes), Lanes::load(b + c + kLanes), odd);
  }
  if (c < length) even = mulAdd(Lanes::load(a + c), Lanes::load(b + c), even);
  return (even + odd).sum();
}

// to += factor·from
inline void addScaled(double* to, double factor, const double* from, Index length) {
  for (Index c = 0; c < length; c += kLanes) {
    mulAdd(Lanes::broadcast(factor), Lanes::load(from + c), Lanes::load(to + c)).store(to + c);
  }
}

// A few vectors, transposed for their inner products with many rows.
struct PackedVectors {
  Matrix<double> transposed;  // One padded row for each coordinate.
  Index count = 0;
  EXEMPLARS_FIELDS(transposed, count)

  PackedVectors() = default;
  // Packs the first `columns` values of each row.
  PackedVectors(const Matrix<double>& rows, Index columns);

  // out[i·outStride + j] = (padded row i)·(vector j), and 0 for j up to padToLanes(count).
  void multiply(const double* rows, Index rowCount, double* out, Index outStride) const;
};

}  // namespace exemplars::linear_algebra
