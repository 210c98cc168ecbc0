// What the steps of the search on a large graph share. Distances omit the graph's scale.
#pragma once

#include "algorithms/kmedoids/problem.h"
#include "spaces/graph/forest.h"

namespace exemplars::kmedoids {

using graph::Node;

struct GraphProblem {
  // `rawWeights` is null for weights of 1.
  GraphProblem(Context& context, const graph::CsrGraph& graph, std::vector<graph::Leg> legs,
               const double* rawWeights, const Items& rawCandidates);

  Index size() const { return graph.size(); }
  // Follows the first leg. For a directed round trip it is an approximation, as a heuristic's
  // input.
  graph::Forest growForest(Context& context, const Items& sources) const {
    return {context, *legs[0].forward, sources};
  }

  const graph::CsrGraph& graph;
  std::vector<graph::Leg> legs;
  std::vector<double> weights;  // The largest is about 1.
  double totalWeight = 0;
  Index clientCount = 0;  // Clients are the nodes with a weight.
  Items candidates;
  // For each node, the weight of the clients whose nearest candidate it is; negative for a node
  // that is not a candidate.
  std::vector<double> catchments;
};

// Each node's nearest medoids.
struct NodeAssignment {
  Items medoids;
  std::vector<std::int32_t> labels;
  // `reach` is the distance from the medoid of rank Assignment::kRankCount. It and `second` are
  // infinite where there are too few medoids.
  std::vector<double> nearest, second, reach;
  std::vector<double> clusterWeights, clusterLosses;
  double loss = 0;
};

}  // namespace exemplars::kmedoids
