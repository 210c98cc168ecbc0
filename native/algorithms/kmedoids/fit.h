// One fit on items that are all in memory.
#pragma once

#include "algorithms/kmedoids/swap_search.h"
#include "spaces/point_tiles.h"

namespace exemplars::kmedoids {

// Starts from `init`, or from seeds if that is empty. The medoids come back in ascending order.
Fit fit(const Problem& problem, const Settings& settings, Index k, const Items& init,
        const SwapOptions& options, Random& random);

struct PointFit : Fit {
  Precision precision;
};

// Fits again at a higher precision while the clusters are too tight for the present one.
PointFit fitPoints(Context& context, const MetricTransform& transform, const Points& rows,
                   const Settings& settings, Index k, const Items& init, const SwapOptions& options,
                   Random& random);

}  // namespace exemplars::kmedoids
