// The random choices of nodes: the first medoids, and each round's shortlist.
#pragma once

#include "algorithms/kmedoids/graph/local_sweeps.h"

namespace exemplars::kmedoids {

// Adds medoids to `medoids` in growing batches until there are k, each candidate by its share of
// the loss so far (Arthur and Vassilvitskii, 2007).
NodeAssignment drawNodeSeeds(Context& context, const GraphProblem& problem,
                             const LocalSweeps& sweeps, Items medoids, Index k, Random& random);

// The loss is concave along a road without junctions, so good medoids lie where many of the
// shortest paths from the present medoids branch. Candidates are drawn by that weight.
// Returns about `size` candidates, or all, with the medoids among them and near ones side by side.
// If `isLocal` they concentrate around the medoids; otherwise they favour costly regions.
Items drawNodeShortlist(Context& context, const GraphProblem& problem, const LocalSweeps& sweeps,
                        const NodeAssignment& assignment, Index size, bool isLocal, Random& random);

}  // namespace exemplars::kmedoids
