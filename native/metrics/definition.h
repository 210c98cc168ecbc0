// The base of every metric's definition. A definition has
//
//   kTraits                  its capabilities
//   accumulate(total, a, b)  its kernel: one vector of coordinates, from a total of 0
//
//   finishRow(chunk, point, totals)  optional: a more accurate finish() for exact distances
//   addSubgradient(…)        if it is convex: see Chunk::addSubgradient
//
// and may replace the defaults below. The distance must be symmetric, 0 between equal points, and
// finite between zeros, which pad the last vector.
#pragma once

#include "metrics/chunk.h"

namespace exemplars::metrics {

struct Definition {
  static constexpr MetricTraits kTraits{};

  // Combines the lanes of a total.
  template <class V>
  static double reduce(V total) {
    return total.sum();
  }

  // Turns totals into working distances.
  template <class V>
  static V finish(V total) {
    return total;
  }

  static double toUserUnits(double distance, const MetricTransform& transform) {
    return distance / transform.scale;
  }
};

// The kernel |a − b|².
struct SquaredL2Kernel : Definition {
  template <class V>
  static V accumulate(V total, V a, V b) {
    return mulAdd(a - b, a - b, total);
  }
};

}  // namespace exemplars::metrics
