// Dijkstra's algorithm on detours, with Dial's buckets (1969). It stops once it has proved a given
// mean detour.
//
// The detours from any node r serve as a potential P, as the hub's distances do in detour_graph.h.
// The search then visits j in ascending order of D(v, j) + P(v) − P(j), and near r it stops early.
#pragma once

#include "algorithms/graph/detour_graph.h"

namespace exemplars::graph {

// No arc (u, v) has a detour below values[v] − values[u].
struct Potential {
  using Value = std::int16_t;  // Narrow, so that more nodes fit in the cache.

  std::vector<Value> values;  // From 0 to kMaxDetour.
  double mean = 0;

  double getMeanDetourBound(Node node) const { return mean - values[node]; }
};

class DetourDijkstra {
 public:
  struct Result {
    double meanDetour;  // A lower bound.
    Index visitedCount;
    std::optional<Potential> potential;  // The detours from the source, if it did not stop early.
  };

  // After `maxStopCount` nodes it no longer stops early, since the potential is worth the rest.
  Result run(Context& context, const SearchProblem& problem, const DetourGraph& graph,
             const Potential& potential, Node source, double sufficientMean, Index maxStopCount);

 private:
  std::vector<Potential::Value> labels_;
  std::vector<std::vector<Node>> buckets_;
};

}  // namespace exemplars::graph
