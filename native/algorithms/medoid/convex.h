// The default search for metrics whose energy is convex: Euclidean, Chebyshev and haversine.
//
// It bounds every energy, computes the distance rows of the lowest bounds, and raises the other
// bounds with those rows' planes, until no bound is below the best energy. When planes stop
// pruning, tiles bound the remaining candidates. It reads the data only through passes.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "metrics/transform.h"

namespace exemplars {

// Returns the name of the costliest bound used, and the number of batches of distance rows.
Diagnostics searchConvex(Context& context, const Dataset& data, const MetricTransform& transform,
                         const Query& query, Ranking& ranking);

}  // namespace exemplars
