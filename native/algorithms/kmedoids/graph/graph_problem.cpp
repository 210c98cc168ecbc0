#include "algorithms/kmedoids/graph/graph_problem.h"

#include "core/summary.h"

namespace exemplars::kmedoids {

GraphProblem::GraphProblem(Context& context, const graph::CsrGraph& graph,
                           std::vector<graph::Leg> legs, const double* rawWeights,
                           const Items& rawCandidates)
    : graph(graph),
      legs(std::move(legs)),
      weights(normalizeWeights(rawWeights, graph.size())),
      candidates(rawCandidates.empty() ? createIndexRange(graph.size()) : rawCandidates) {
  for (const double weight : weights) {
    totalWeight += weight;
    clientCount += weight > 0;
  }
  validateTotalWeight(totalWeight);
  context.throwIfCancelled();
  if (rawCandidates.empty()) {
    catchments = weights;
    return;
  }
  std::ranges::sort(candidates);
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  catchments.assign(size(), -1);
  for (const Index candidate : candidates) catchments[candidate] = 0;
  const graph::Forest forest = growForest(context, candidates);
  for (Index node = 0; node < size(); ++node)
    catchments[candidates[forest.labels[node]]] += weights[node];
}

}  // namespace exemplars::kmedoids
