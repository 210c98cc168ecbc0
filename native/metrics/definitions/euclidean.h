// |a − b|
#pragma once

#include "metrics/definition.h"

namespace exemplars::metrics {

struct Euclidean : SquaredL2Kernel {
  static constexpr MetricTraits kTraits{.mapping = PointMapping::kScale,
                                        .hasTriangleInequality = true,
                                        .isConvex = true,
                                        .supportsStreaming = true,
                                        .supportsFloatTiles = true,
                                        .isNorm = true,
                                        .supportsInnerProducts = true};

  template <class V>
  static V finish(V total) {
    return sqrt(total);
  }

  static SubgradientSums addSubgradient(const Chunk& chunk, const double* point,
                                        const PerRow& distances, const PerRow& weights,
                                        double* descent) {
    const PerRow inverseDistances = keepAbove(distances, 0, weights / distances);
    chunk.addOffsets(point, inverseDistances.data(), descent);
    return {.inverseDistanceSum = inverseDistances.sum()};
  }
};

}  // namespace exemplars::metrics
