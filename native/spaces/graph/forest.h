// The shortest paths from the nearest of several sources to every node, by one search. Its trees
// are the cells of a graph Voronoi diagram (Erwig, 2000).
#pragma once

#include "spaces/graph/csr_graph.h"

namespace exemplars::graph {

struct Forest {
  // `sources` is not empty, and has no duplicates.
  Forest(Context& context, const Adjacency& arcs, std::span<const Index> sources);

  // Each node's distance from its second-nearest source; infinite if there is one source. The
  // arguments are the constructor's.
  std::vector<double> computeSecondDistances(Context& context, const Adjacency& arcs,
                                             std::span<const Index> sources) const;

  std::vector<double> distances;     // Without the graph's scale.
  std::vector<std::int32_t> labels;  // Positions in `sources`; the lowest in a tie.
  std::vector<Node> parents;         // A root is its own parent.
  std::vector<Node> order;           // By ascending distance; a parent precedes its children.
};

}  // namespace exemplars::graph
