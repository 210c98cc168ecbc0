// Searches for metrics that are sums over the columns: Manhattan, Hamming, and any norm in one
// dimension. The rows are in memory.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "metrics/transform.h"

namespace exemplars {

// In one dimension the medoid is the weighted median. A sample brackets it, as in Floyd and
// Rivest (1975). Returns nullopt if the bracket misses, which takes very uneven weights.
std::optional<RankedItem> selectMedian(Context& context, const Points& rows,
                                       const MetricTransform& transform, const Query& query);

// A lower bound on each row's energy from a histogram of each column. It omits only x's own bin:
//
//   Σ w·|x − y| ≥ Σ_below w·(x − y) + Σ_above w·(y − x),     Σ w·[x ≠ y] ≥ Σ_below w + Σ_above w.
Array<double> computeHistogramBounds(Context& context, const Points& rows,
                                     const MetricTransform& transform, const Query& query);

// Returns nullopt if those bounds leave more than `maxHistogramRows` distinct rows.
std::optional<Medoids> searchByHistograms(Context& context, const Points& rows,
                                          const MetricTransform& transform, const Query& query);

// One radix sort of each column gives every energy, in O(N·d) time for any data.
void searchByColumnSort(Context& context, const Points& rows, const MetricTransform& transform,
                        const Query& query, Ranking& ranking);

}  // namespace exemplars
