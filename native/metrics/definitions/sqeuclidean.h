// |a − b|²
#pragma once

#include "metrics/definition.h"

namespace exemplars::metrics {

struct Sqeuclidean : SquaredL2Kernel {
  static constexpr MetricTraits kTraits{.mapping = PointMapping::kScale,
                                        .supportsStreaming = true,
                                        .supportsFloatTiles = true,
                                        .supportsInnerProducts = true,
                                        .isSquared = true};

  static double toUserUnits(double distance, const MetricTransform& transform) {
    return distance / transform.scale / transform.scale;
  }
};

}  // namespace exemplars::metrics
