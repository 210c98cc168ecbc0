// Compares a sample with uniform noise that has the same variance along each principal axis, as
// the gap statistic does (Tibshirani, Walther and Hastie, 2001). Gaussian noise clusters no better.
#pragma once

#include "core/context.h"
#include "core/points.h"

namespace exemplars::structure {

inline constexpr Index kMaxAxisCount = 12;

// Tries `k` clusters, and a few other numbers of them. The columns of `scores` are principal axes.
// Clusters count only if their CentroidFit::getValleyRatio() is below `maxValleyRatio`.
bool clustersBetterThanNoise(Context& context, const Sample& scores, Index k, double maxValleyRatio,
                             std::uint64_t seed);

}  // namespace exemplars::structure
