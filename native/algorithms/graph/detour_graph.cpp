#include "algorithms/graph/detour_graph.h"

#include "core/huge_pages.h"
#include "spaces/graph/cancellation_poller.h"
#include "spaces/graph/graph_space.h"

namespace exemplars::graph {

DetourGraph::DetourGraph(Context& context, const SearchProblem& problem, const Adjacency& adjacency)
    : offsets(adjacency.offsets), hubDistances(problem.graph.size()) {
  computeShortestPaths(context, adjacency, problem.graph.bfsOrder()[0], hubDistances);
  hubEnergy = problem.computeMean(hubDistances);
  unit = std::max(problem.tuning.detourRange * hubEnergy / kRangeUnits, 1e-300);
  CancellationPoller poller(context);
  reserveHugePages(arcs, adjacency.heads.size());
  for (Node tail = 0; tail < size(); ++tail) {
    poller.poll(offsets[tail + 1] - offsets[tail]);
    for (Index arc = offsets[tail]; arc < offsets[tail + 1]; ++arc) {
      const Node head = adjacency.heads[arc];
      const double detour =
          (hubDistances[tail] + adjacency.length(arc) - hubDistances[head]) / unit;
      arcs.push_back({head, static_cast<std::int32_t>(std::clamp<double>(detour, 0, kMaxDetour))});
    }
  }
}

}  // namespace exemplars::graph
