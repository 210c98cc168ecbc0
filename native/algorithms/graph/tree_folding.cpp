#include "algorithms/graph/tree_folding.h"

#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {

template <class T>
TreeFolding foldTrees(Context& context, DynamicGraph<T>& graph, const SearchProblem& problem) {
  constexpr Node kNone = TreeFolding::kNone;
  const Node size = graph.size();
  CancellationPoller poller(context);
  TreeFolding folding;
  folding.weights.resize(size, 1);
  folding.nextInTree.resize(size, kNone);
  folding.sumOffsets.resize(size);
  for (Index node = 0; node < std::ssize(problem.weights); ++node)
    folding.weights[problem.graph.bfsRanks()[node]] = problem.weights[node];
  std::vector<Node> parents(size, kNone), folded;
  std::vector<int> childCounts(size);
  const auto isFolded = [&](const Edge<T>& edge) { return parents[edge.to] != kNone; };

  for (Node start = size - 1; problem.tuning.useTreeFolding && start >= 0; --start) {
    poller.poll();
    for (Node leaf = start;
         parents[leaf] == kNone && graph.degree(leaf) == childCounts[leaf] + 1;) {
      poller.poll(childCounts[leaf]);
      const Edge<T>& parentEdge = *std::ranges::find_if_not(graph.getEdges(leaf), isFolded);
      double up = parentEdge.length[0], down = parentEdge.length[1];
      if (problem.legs.size() > 1) up = down = up + down;
      const double weight = folding.weights[leaf];
      const double sumOffset = (problem.totalWeight - weight) * up - weight * down;
      if (2 * weight > problem.totalWeight || sumOffset < 0) break;
      folding.sumOffsets[leaf] = sumOffset;
      folding.foldedEdgeSum += weight * down;
      folding.weights[parentEdge.to] += weight;
      folded.push_back(leaf);
      leaf = parents[leaf] = parentEdge.to;
      ++childCounts[leaf];
    }
  }

  for (auto node = folded.rbegin(); node != folded.rend(); ++node) {
    poller.poll();
    const Node parent = parents[*node];
    folding.sumOffsets[*node] += folding.sumOffsets[parent];
    folding.nextInTree[*node] = std::exchange(folding.nextInTree[parent], *node);
  }

  folding.roots.reserve(size - folded.size());
  for (Node node = 0; node < size; ++node) {
    poller.poll(graph.degree(node));
    if (parents[node] != kNone) continue;
    folding.roots.push_back(node);
    if (childCounts[node] == 0) continue;
    const auto list = graph.getEdges(node);
    graph.truncate(node, std::remove_if(list.begin(), list.end(), isFolded) - list.begin());
  }
  return folding;
}

template TreeFolding foldTrees(Context&, DynamicGraph<float>&, const SearchProblem&);
template TreeFolding foldTrees(Context&, DynamicGraph<double>&, const SearchProblem&);

}  // namespace exemplars::graph
