#include "algorithms/graph/partition.h"

#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {
namespace {

constexpr std::int16_t kNoCell = -1;

// Grows cells over the core by BFS, each until the sum of its `loads` reaches `cellSize`.
template <class T>
void partitionCore(CancellationPoller& poller, DynamicGraph<T>& graph,
                   const std::vector<Node>& core, const std::vector<int>& loads, Index cellSize,
                   Partition& partition) {
  std::vector<Node> queue;
  Index load = 0;
  const auto assignNode = [&](Node node) {
    if (partition.cellIndices[node] != kNoCell || load >= cellSize) return;
    if (load == 0) ++partition.cellCount;
    partition.cellIndices[node] = partition.cellCount - 1;
    load += loads[node];
    queue.push_back(node);
  };
  for (const Node seed : core) {
    queue.clear();
    assignNode(seed);
    for (Index index = 0; index < std::ssize(queue) && load < cellSize; ++index) {
      poller.poll(graph.degree(queue[index]));
      for (const Edge<T>& edge : graph.getEdges(queue[index])) assignNode(edge.to);
    }
    if (load >= cellSize) load = 0;
  }
}

}  // namespace

template <class T>
Partition partitionGraph(Context& context, DynamicGraph<T>& graph, const Contraction& contraction,
                         const GraphTuning& tuning) {
  const auto& [contracted, core] = contraction;
  const Index cellSize =
      std::max(ceilDiv(contracted.size() + core.size(), tuning.maxCellCount), tuning.minCellSize);
  CancellationPoller poller(context);
  Partition result{0, std::vector(graph.size(), kNoCell), std::vector<std::uint8_t>(graph.size())};
  auto& [cellCount, cellIndices, isInOverlay] = result;

  // Each contracted node joins its nearest upward neighbour, until a subtree fills a cell.
  std::vector<int> loads(graph.size(), 1);
  std::vector<Node> parents(contracted.size());
  for (Index index = 0; index < std::ssize(contracted); ++index) {
    const Node node = contracted[index];
    poller.poll(graph.degree(node));
    parents[index] = graph.getEdges(node).front().to;
    if (loads[node] >= cellSize) {
      cellIndices[node] = cellCount++;
      parents[index] = node;
    } else {
      loads[parents[index]] += loads[node];
    }
  }
  partitionCore(poller, graph, core, loads, cellSize, result);
  for (Index index = std::ssize(contracted) - 1; index >= 0; --index) {
    poller.poll();
    cellIndices[contracted[index]] = cellIndices[parents[index]];
  }

  for (const Node node : core) isInOverlay[node] = true;
  for (const Node node : contracted) {
    poller.poll(graph.degree(node));
    const int cell = isInOverlay[node] ? kNoCell : cellIndices[node];
    for (const Edge<T>& edge : graph.getEdges(node))
      isInOverlay[edge.to] |= cellIndices[edge.to] != cell;
  }
  return result;
}

template Partition partitionGraph(Context&, DynamicGraph<float>&, const Contraction&,
                                  const GraphTuning&);
template Partition partitionGraph(Context&, DynamicGraph<double>&, const Contraction&,
                                  const GraphTuning&);

}  // namespace exemplars::graph
