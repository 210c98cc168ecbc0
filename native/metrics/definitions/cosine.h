// 1 − cos(a, b). The working distance is |a − b|² between unit vectors, which is twice that and
// has no catastrophic cancellation.
#pragma once

#include "metrics/definition.h"

namespace exemplars::metrics {

struct Cosine : SquaredL2Kernel {
  static constexpr MetricTraits kTraits{.mapping = PointMapping::kNormalize,
                                        .supportsStreaming = true,
                                        .supportsFloatTiles = true,
                                        .supportsInnerProducts = true,
                                        .isSquared = true};
  // Rounding in the lengths of parallel rows can give them this working distance.
  static constexpr double kMaxParallelDistance = 1e-30;

  static void finishRow(const Chunk&, const double*, PerRow& totals) {
    for (double& total : totals) total = total < kMaxParallelDistance ? 0 : total;
  }

  static double toUserUnits(double distance, const MetricTransform&) { return distance / 2; }
};

}  // namespace exemplars::metrics
