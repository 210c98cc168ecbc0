// Contracts nodes of low degree, adding shortcuts that preserve the other distances (Geisberger,
// Sanders, Schultes and Delling, "Contraction Hierarchies", 2008). The witness search covers only a
// node's neighbours, and a core stays uncontracted, because one query must repay the cost.
#pragma once

#include "algorithms/graph/dynamic_graph.h"
#include "algorithms/graph/tuning.h"

namespace exemplars::graph {

struct Contraction {
  // In contraction order. Each keeps its upward edges, the shortest first.
  std::vector<Node> contracted;
  std::vector<Node> core;  // Never empty.

  void merge(const Contraction& other) {
    contracted.insert(contracted.end(), other.contracted.begin(), other.contracted.end());
    core.insert(core.end(), other.core.begin(), other.core.end());
  }
};

// `nodes` lists the nodes that are still in the graph, in ascending order.
template <class T>
Contraction contractGraph(Context& context, DynamicGraph<T>& graph, const std::vector<Node>& nodes,
                          const GraphTuning& tuning);

}  // namespace exemplars::graph
