// k-medoids where a solution can be infeasible: with capacities, or with unreachable pairs.
#pragma once

#include "algorithms/kmedoids/capacitated/tuning.h"
#include "algorithms/kmedoids/kmedoids.h"

namespace exemplars::kmedoids {

struct LocationOptions {
  std::span<const double> capacities;  // Empty for none; else one for all items, or one for each.
  std::span<const double> demands;     // Empty for the weights.
  capacitated::CapacityTuning tuning;
  bool hasUnreachablePairs = false;
};

// As cluster(), but throws Infeasible unless some k of the range has a feasible solution. The loss
// of any other k is infinite.
Clustering locate(Context& context, const Space& space, const Request& request,
                  const LocationOptions& options, Labels labels);
Clustering locate(Context& context, const Points& rows, Metric metric, const Request& request,
                  const LocationOptions& options, Labels labels);

}  // namespace exemplars::kmedoids
