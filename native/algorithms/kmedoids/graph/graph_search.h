// The search for large graphs of large diameter, such as roads. It computes no distance rows. Each
// round draws a shortlist, measures each of its candidates against the groups of clients near it,
// and swaps on those costs. The first rounds anneal; the others descend.
#pragma once

#include "algorithms/kmedoids/graph/local_sweeps.h"

namespace exemplars::kmedoids {

// A refit only descends. `init` has up to k candidates, with all fixed ones. The medoids come back
// in ascending order.
Fit searchGraph(Context& context, const GraphProblem& problem, const LocalSweeps& sweeps,
                const Settings& settings, Index k, const Items& init, Random& random);

}  // namespace exemplars::kmedoids
