// The search of a refit: a descent by eager swaps (Schubert and Rousseeuw, 2021) from an earlier
// model's medoids. A swap is made only if its gain outweighs the clients that it relabels. In many
// dimensions a medoid has many near-equal rivals, each of which would relabel half of its cluster.
#pragma once

#include "algorithms/kmedoids/problem.h"
#include "metrics/transform.h"

namespace exemplars::kmedoids {

inline bool usesRefit(const Settings& settings, Index k, const Items& init) {
  return settings.isRefit && settings.algorithm == Algorithm::kSwaps && k > 1 &&
         settings.constraints.hasRemovable(init);
}

// `init` has up to k distinct candidates. The medoids come back in ascending order.
Fit refit(Context& context, const TileSource& distances, const MetricTransform& transform,
          const Points& rows, const Settings& settings, Index k, const Items& init, Random& random);
// For items other than points. `weights` is null for weights of 1.
Fit refit(Context& context, const TileSource& distances, const double* weights,
          const Settings& settings, Index k, const Items& init, Random& random);

}  // namespace exemplars::kmedoids
