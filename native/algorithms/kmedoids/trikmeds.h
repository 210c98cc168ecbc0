// trikmeds (Newling and Fleuret, "A Sub-Quadratic Exact Medoid Algorithm", 2017) alternates between
// assigning items to their nearest medoid and finding each cluster's medoid, and the triangle
// inequality prunes both steps. The paper keeps N × k bounds for the first; here the embedding's
// landmarks give the bounds, in O(N) memory.
#pragma once

#include "algorithms/kmedoids/problem.h"
#include "core/points.h"
#include "metrics/metric.h"
#include "spaces/space.h"

namespace exemplars::kmedoids {

// Each step may miss an improvement of up to a factor 1 + epsilon.
Fit fitByTrikmeds(const Problem& problem, const Assignment& start, double epsilon, Random& random);

// The exact answer for k = 1.
Fit fitOne(const Problem& problem, Random& random);

// Both borrow their arguments.
MedoidFinder createMedoidFinder(Context& context, const Points& rows, Metric metric);
MedoidFinder createMedoidFinder(Context& context, const Space& space);

}  // namespace exemplars::kmedoids
