// The medoid is the item of least energy, E(i) = Σ w(j)·dist(i, j) / Σ w(j). These functions choose
// the search, and return energies in the caller's units.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "metrics/transform.h"
#include "spaces/space.h"

namespace exemplars {

Medoids findMedoids(Context& context, const Space& space, const Query& query);
Medoids findMedoids(Context& context, const Dataset& data, Metric metric, const Query& query);

// All pairs of at most kChunkRows rows. `transform` may have been fitted to a superset of them.
Medoids findMedoidsPairwise(Context& context, const Points& rows, const MetricTransform& transform,
                            const Query& query);

// Sets row i of `output` to the distances from rows[sources[i]] to all rows.
void computeDistanceRows(Context& context, const Points& rows, Metric metric,
                         std::span<const Index> sources, std::span<double> output);

// Run times, for the scheduler.
double estimateMedoidSeconds(const Dataset& data, Metric metric, const Query& query);
inline double estimateMedoidSeconds(Index spaceSize) { return 3e-10 * spaceSize * spaceSize; }
inline double estimateDistanceRowSeconds(const Points& rows) {
  return 5e-10 * rows.rows * (rows.columns + 4);
}

}  // namespace exemplars
