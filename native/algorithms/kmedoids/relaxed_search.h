// The Lagrangian relaxation as a heuristic. Its sites, polished by swaps, find the global structure
// of a location problem sooner than annealing does.
#pragma once

#include "algorithms/kmedoids/solution.h"
#include "algorithms/kmedoids/tuning.h"

namespace exemplars::kmedoids {

// Improves `medoids`, of which `fixed` stay, within `maxWork` pairs visited. Returns their proven
// gap, which holds for these costs only.
double searchWithRelaxation(Context& context, const CostMatrix& costs,
                            const Solution::Medoids& fixed, double maxWork, const Tuning& tuning,
                            Solution::Medoids& medoids);

}  // namespace exemplars::kmedoids
