// A graph's arcs with their reduced lengths. With b(v) the distance from the hub h to v, the detour
// of an arc is length(u, v) + b(u) − b(v) ≥ 0, and it is 0 on the hub's shortest-path tree. A
// path's detours add up to its length + b(start) − b(end), so with D the least sum of detours,
//
//   E(v) = E(h) − b(v) + Σ w(j)·D(v, j).
//
// D is free of what all energies share, such as the long last arc to a remote node. So a small ball
// in D proves that v loses, where a ball in the distance would have to cover much of the graph.
// Detours are rounded down to integers, which keeps every sum a lower bound.
#pragma once

#include "algorithms/graph/search.h"

namespace exemplars::graph {

struct DetourGraph {
  // Units in GraphTuning::detourRange, and the most that an arc or a search covers.
  static constexpr std::int32_t kRangeUnits = 2048, kMaxDetour = 4 * kRangeUnits;

  struct Arc {
    Node head;
    std::int32_t detour;
  };

  DetourGraph(Context& context, const SearchProblem& problem, const Adjacency& adjacency);

  Index size() const { return std::ssize(hubDistances); }
  std::span<const Arc> getArcs(Node node) const {
    return {arcs.data() + offsets[node], arcs.data() + offsets[node + 1]};
  }
  // From a lower bound on a node's mean detour, in units.
  double toEnergyBound(Node node, double meanDetour) const {
    return (1 - kBoundSlack) * (hubEnergy + unit * meanDetour) -
           (1 + kBoundSlack) * hubDistances[node];
  }

  std::span<const std::int32_t> offsets;
  std::vector<Arc> arcs;
  std::vector<double> hubDistances;
  double hubEnergy;
  double unit;
};

// A lower bound on each node's mean detour, in time proportional to the number of arcs.
std::vector<double> boundMeanDetours(Context& context, const SearchProblem& problem,
                                     const DetourGraph& graph);

}  // namespace exemplars::graph
