// Σ |aⱼ − bⱼ|
#pragma once

#include "metrics/definition.h"

namespace exemplars::metrics {

struct Manhattan : Definition {
  static constexpr MetricTraits kTraits{.mapping = PointMapping::kScale,
                                        .columnTerm = ColumnTerm::kAbsoluteDifference,
                                        .hasTriangleInequality = true,
                                        .supportsFloatTiles = true,
                                        .isNorm = true};

  template <class V>
  static V accumulate(V total, V a, V b) {
    return total + abs(a - b);
  }
};

}  // namespace exemplars::metrics
