// The exact searches for graph medoids. Their energies omit the factor graph.getScale().
#pragma once

#include "algorithms/graph/tuning.h"
#include "algorithms/medoid/ranking.h"
#include "core/sums.h"
#include "spaces/graph/csr_graph.h"

namespace exemplars::graph {

struct SearchProblem {
  const CsrGraph& graph;
  std::vector<Leg> legs;
  std::span<const double> weights;  // A validated copy; empty when every weight is 1.
  double totalWeight;
  const Query& query;
  const GraphTuning& tuning;

  double weight(Node node) const { return weights.empty() ? 1 : weights[node]; }
  double computeMean(std::span<const double> distances) const {
    return computeSum(distances.data(), distances.size(),
                      weights.empty() ? nullptr : weights.data()) /
           totalWeight;
  }
};

// Each returns its name and its number of rounds. The first needs an unweighted graph.
Diagnostics runPrunedBfs(Context& context, const SearchProblem& problem, Ranking& ranking);
Diagnostics runDetourSearch(Context& context, const SearchProblem& problem, Ranking& ranking);
Diagnostics runSweepSearch(Context& context, const SearchProblem& problem, Ranking& ranking);

}  // namespace exemplars::graph
