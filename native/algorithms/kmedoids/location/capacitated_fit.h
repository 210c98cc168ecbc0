// One k under capacities, from its start to its proof.
#pragma once

#include "algorithms/kmedoids/capacitated/tuning.h"
#include "algorithms/kmedoids/kmedoids.h"
#include "algorithms/kmedoids/location/placement.h"

namespace exemplars::kmedoids {

// Runs cluster() on the model's items, with no capacities, no labels and no unreachable pairs.
using Clusterer = FunctionRef<Clustering(Context& context, const Request& request)>;

// The time at which this share of what remains until `deadline` has passed.
double getPartialDeadline(double deadline, double share);

// Sorts the medoids. In a refit, each takes the position of the nearest of `numbered` instead.
Items orderMedoids(Context& context, const Space& space, const Request& request,
                   const Items& numbered, Items medoids);

// `request` has one k. Throws Infeasible.
Placement fitWithCapacities(Context& context, const capacitated::Model& model,
                            const Request& request, const capacitated::CapacityTuning& tuning,
                            Clusterer clusterer);

}  // namespace exemplars::kmedoids
