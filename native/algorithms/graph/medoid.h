// The medoid of a graph is the node of least energy, E(i) = Σ w(j)·dist(i, j) / Σ w(j), where dist
// is the length of a shortest path.
#pragma once

#include <memory>

#include "algorithms/graph/tuning.h"
#include "algorithms/medoid/ranking.h"
#include "spaces/graph/csr_graph.h"

namespace exemplars::graph {

// Whether a few hops reach every node, as in a social graph, and the graph is not nearly a tree.
bool isSmallWorld(const CsrGraph& graph, const GraphTuning& tuning);

// `weights` is empty when every node weighs 1.
Medoids findMedoids(Context& context, const std::shared_ptr<const CsrGraph>& graph,
                    Direction direction, std::span<const double> weights, const Query& query,
                    const GraphTuning& tuning);

// The cost model of findMedoids(), for the scheduler.
double estimateSeconds(const CsrGraph& graph, const Query& query);

}  // namespace exemplars::graph
