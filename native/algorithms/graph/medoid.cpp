#include "algorithms/graph/medoid.h"

#include <cmath>

#include "algorithms/graph/search.h"
#include "algorithms/medoid/medoid.h"
#include "spaces/graph/graph_space.h"

namespace exemplars::graph {

bool isSmallWorld(const CsrGraph& graph, const GraphTuning& tuning) {
  // If every arc has a reverse arc, in-degrees equal out-degrees.
  const Leg leg = graph.getLegs(Direction::kOut)[0];
  const bool isTreeLike = graph.arcCount() <= tuning.maxTreeLikeDegree * graph.size() &&
                          leg.forward->offsets == leg.backward->offsets;
  return !isTreeLike && graph.meanHops() <= tuning.smallWorldDepth * std::log2(graph.size());
}

Medoids findMedoids(Context& context, const std::shared_ptr<const CsrGraph>& graph,
                    Direction direction, std::span<const double> callerWeights, const Query& query,
                    const GraphTuning& tuning) {
  // A copy, since the caller may overwrite its array.
  const std::vector<double> weights(callerWeights.begin(), callerWeights.end());
  const GraphSpace space(graph, direction, weights.empty() ? nullptr : weights.data());
  if (query.method != Method::kAuto) return exemplars::findMedoids(context, space, query);

  const bool isShallow = isSmallWorld(*graph, tuning);
  const Index maxBruteWork =
      graph->isUnweighted() && !isShallow ? tuning.maxUnweightedBruteWork : tuning.maxBruteWork;
  if (graph->size() * (graph->size() + graph->arcCount()) <= maxBruteWork) {
    Query brute = query;
    brute.method = Method::kBrute;
    return exemplars::findMedoids(context, space, brute);
  }
  if (!query.candidates.empty() && std::ssize(query.candidates) <= tuning.maxTrimedCandidates)
    return exemplars::findMedoids(context, space, query);

  const SearchProblem problem{
      *graph, graph->getLegs(direction), weights, space.traits().totalWeight, query, tuning};
  Ranking ranking(query);
  auto runSearch = runSweepSearch;
  if (isShallow && graph->isUnweighted()) {
    runSearch = runPrunedBfs;
  } else if (isShallow && query.top <= tuning.maxDetourTopFraction * graph->size()) {
    runSearch = runDetourSearch;
  }
  const Diagnostics diagnostics = runSearch(context, problem, ranking);
  Medoids result = ranking.getResult(context);
  result.diagnostics.algorithm = diagnostics.algorithm;
  result.diagnostics.iterations = diagnostics.iterations;
  for (RankedItem& item : result.top) item.energy = space.unscale(item.energy);
  return result;
}

double estimateSeconds(const CsrGraph& graph, const Query& query) {
  const double rowCount = query.method == Method::kAuto ? 10 : graph.size() / 10.0;
  return 5e-9 * rowCount * (graph.size() + graph.arcCount());
}

}  // namespace exemplars::graph
