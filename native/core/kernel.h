// The register-blocked loop behind distance tiles and hot matrix products:
//
//   out[i][j] = fold over k of  accumulate(total, left[i][k], right[k][j])
//
// Neither side is packed, so it suits operands that already sit in cache.
#pragma once

#include "core/simd.h"

namespace exemplars {

template <class S>
struct Strided {
  const S* data;
  Index rowStride;
  Index depthStride = 1;
};

struct MultiplyAdd {
  template <class V>
  static V accumulate(V total, V a, V b) {
    return mulAdd(a, b, total);
  }
};

// The accumulators of kKernelRows × kKernelVectors nearly fill the register file.
inline constexpr int kKernelRows = 6;
#if defined(EIGEN_VECTORIZE_AVX512) || defined(EIGEN_VECTORIZE_NEON)
inline constexpr int kKernelVectors = 4;
#else
inline constexpr int kKernelVectors = 2;
#endif
template <class S>
inline constexpr Index kKernelWidth = kKernelVectors * Simd<S>::kLanes;

#if defined(__GNUC__)
#define EXEMPLARS_UNROLL _Pragma("GCC unroll 8")
#else
#define EXEMPLARS_UNROLL
#endif

template <class Fold, int kRows, int kVectors, class S, class Sink>
EIGEN_ALWAYS_INLINE void foldRegisters(Strided<S> left, const S* right, Index rightStride,
                                       Index depth, Index row, Index column, Sink& sink) {
  using V = Simd<S>;
  V totals[kRows][kVectors];
  EXEMPLARS_UNROLL for (int i = 0; i < kRows; ++i) {
    EXEMPLARS_UNROLL for (int j = 0; j < kVectors; ++j) totals[i][j] = V::broadcast(0);
  }
  const S* a = left.data + row * left.rowStride;
  const S* b = right + column;
  for (Index k = 0; k < depth; ++k, a += left.depthStride, b += rightStride) {
    V loaded[kVectors];
    EXEMPLARS_UNROLL for (int j = 0; j < kVectors; ++j) loaded[j] = V::load(b + j * V::kLanes);
    EXEMPLARS_UNROLL for (int i = 0; i < kRows; ++i) {
      const V spread = V::broadcast(a[i * left.rowStride]);
      EXEMPLARS_UNROLL for (int j = 0; j < kVectors; ++j) {
        totals[i][j] = Fold::accumulate(totals[i][j], spread, loaded[j]);
      }
    }
  }
  EXEMPLARS_UNROLL for (int i = 0; i < kRows; ++i) {
    EXEMPLARS_UNROLL for (int j = 0; j < kVectors; ++j) {
      sink(row + i, column + j * V::kLanes, totals[i][j]);
    }
  }
}

// Folds `rows` rows of `left` against `columns` columns of `right`, a whole number of vectors, and
// hands each finished vector to sink(row, column, Simd<S>).
template <class Fold, class S, class Sink>
void foldTile(Strided<S> left, Index rows, const S* right, Index rightStride, Index columns,
              Index depth, Sink sink) {
  const auto strip = [&]<int kVectors>(Index column) {
    Index row = 0;
    for (; row + kKernelRows <= rows; row += kKernelRows) {
      foldRegisters<Fold, kKernelRows, kVectors>(left, right, rightStride, depth, row, column,
                                                 sink);
    }
    for (; row + 2 <= rows; row += 2) {
      foldRegisters<Fold, 2, kVectors>(left, right, rightStride, depth, row, column, sink);
    }
    if (row < rows)
      foldRegisters<Fold, 1, kVectors>(left, right, rightStride, depth, row, column, sink);
  };
  Index column = 0;
  for (; column + kKernelWidth<S> <= columns; column += kKernelWidth<S>) {
    strip.template operator()<kKernelVectors>(column);
  }
  for (; column < columns; column += Simd<S>::kLanes) strip.template operator()<1>(column);
}

}  // namespace exemplars
