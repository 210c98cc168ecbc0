// The fraction of columns that differ. The working distance is their number.
#pragma once

#include "metrics/definition.h"

namespace exemplars::metrics {

struct Hamming : Definition {
  static constexpr MetricTraits kTraits{.columnTerm = ColumnTerm::kMismatch,
                                        .hasTriangleInequality = true};

  template <class V>
  static V accumulate(V total, V a, V b) {
    return select(equal(a, b), total, total + V::broadcast(1));
  }

  static double toUserUnits(double distance, const MetricTransform& transform) {
    return distance / transform.dimensions;
  }
};

}  // namespace exemplars::metrics
