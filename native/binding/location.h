// The parts of a k-medoids request that state a location problem. See lib/schema/location.ts.
#pragma once

#include "algorithms/kmedoids/location/location.h"
#include "binding/task.h"

namespace exemplars::kmedoids {

// Returns nothing unless the request has capacities, a table of costs or a precomputed matrix.
std::optional<Task> prepareLocation(const Arguments& in, const Request& request, Labels labels,
                                    Record (*toRecord)(const Clustering&));

}  // namespace exemplars::kmedoids
