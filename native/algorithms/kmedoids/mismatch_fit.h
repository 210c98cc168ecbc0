// k-medoids of a few wide rows under a metric that counts mismatches, on a dense matrix of exact
// costs. Packed bits and their unpacked copy give the same matrix, and so the same medoids.
#pragma once

#include "algorithms/kmedoids/problem.h"
#include "metrics/transform.h"

namespace exemplars::kmedoids {

// Nothing if the route does not apply.
std::optional<Fit> fitByMismatchMatrix(Context& context, const MetricTransform& transform,
                                       const Points& rows, const Settings& settings, Index k,
                                       const Items& init, Random& random);

}  // namespace exemplars::kmedoids
