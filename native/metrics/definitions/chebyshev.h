// max |aⱼ − bⱼ|
#pragma once

#include "metrics/definition.h"

namespace exemplars::metrics {

struct Chebyshev : Definition {
  static constexpr MetricTraits kTraits{.mapping = PointMapping::kScale,
                                        .hasTriangleInequality = true,
                                        .isConvex = true,
                                        .supportsStreaming = true,
                                        .supportsFloatTiles = true,
                                        .isNorm = true,
                                        .isMaxNorm = true,
                                        .subgradientCost = 100};

  template <class V>
  static V accumulate(V total, V a, V b) {
#if defined(EIGEN_VECTORIZE_AVX512DQ)
    // One instruction for the greater magnitude, with its sign cleared.
    if constexpr (std::is_same_v<V, Simd<float>>)
      return {_mm512_range_ps(total.packet, (a - b).packet, 0b1011)};
#endif
    return max(total, abs(a - b));
  }

  template <class V>
  static double reduce(V total) {
    return total.reduceMax();
  }

  // Each row contributes to the first column in which it is farthest from `point`.
  static SubgradientSums addSubgradient(const Chunk& chunk, const double* point,
                                        const PerRow& distances, const PerRow& weights,
                                        double* descent) {
    const Index dimensions = chunk.dimensions();
    PerRow unusedWeights = keepAbove(distances, 0, weights);
    if (chunk.isNarrow()) {
      PerRow terms(chunk.size());
      for (Index j = 0; j < dimensions; ++j) {
        const PerRow offsets = chunk.column(j) - point[j];
        for (Index row = 0; row < chunk.size(); ++row) {
          const double weight = std::abs(offsets[row]) == distances[row] ? unusedWeights[row] : 0;
          terms[row] = std::copysign(weight, offsets[row]);
          unusedWeights[row] -= weight;
        }
        descent[j] += terms.sum();
      }
      return {};
    }
    Array<double> offsets(dimensions);
    for (Index row = 0; row < chunk.size(); ++row) {
      chunk.copyOffset(row, point, 1, offsets.data());
      Index farthest = dimensions - 1;
      for (Index j = 0; j < dimensions; ++j) {
        farthest = std::min(farthest, std::abs(offsets[j]) == distances[row] ? j : dimensions);
      }
      descent[farthest] += std::copysign(unusedWeights[row], offsets[farthest]);
    }
    return {};
  }
};

}  // namespace exemplars::metrics
