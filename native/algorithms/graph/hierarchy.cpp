#include "algorithms/graph/hierarchy.h"

#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {
namespace {

// Appends the steps of one contracted node. Unused inputs repeat the first.
template <class T>
void addSteps(std::vector<Step<T>>& steps, std::int32_t slot, std::span<const Edge<T>> edges,
              int orientation) {
  constexpr int kInputCount = Step<T>::kInputCount;
  std::int32_t inputs[2 * kBatchSize];
  T lengths[2 * kBatchSize];
  int count = 0;
  for (const Edge<T>& edge : edges) {
    inputs[count] = edge.to;
    lengths[count] = edge.length[1 - orientation];
    count += lengths[count] < kUnreachable<T>;
  }
  std::fill_n(inputs + count, kInputCount, inputs[0]);
  std::fill_n(lengths + count, kInputCount, lengths[0]);
  for (int first = 0;; first += kInputCount - 1) {
    Step<T>& step = steps.emplace_back();
    step.slot = slot;
    std::copy_n(inputs + first, kInputCount, step.inputs);
    std::copy_n(lengths + first, kInputCount, step.lengths);
    if (first + kInputCount >= count) return;
    // The next step takes this step's result as an input.
    inputs[first + kInputCount - 1] = slot;
    lengths[first + kInputCount - 1] = 0;
  }
}

// The steps for `nodes`, whose slots count up from `slot`.
template <class T, class GetSlot>
DownwardSteps<T> buildSteps(Context& context, DynamicGraph<T>& graph, std::span<const Node> nodes,
                            std::int32_t slot, bool isDirected, const GetSlot& getSlot) {
  CancellationPoller poller(context);
  DownwardSteps<T> steps;
  for (int orientation = 0; orientation <= isDirected; ++orientation)
    steps[orientation].reserve(nodes.size() * 3 / 2);
  for (const Node node : nodes) {
    poller.poll(graph.degree(node));
    const auto list = graph.getEdges(node);
    for (Edge<T>& edge : list) edge.to = getSlot(edge.to);
    for (int orientation = 0; orientation <= isDirected; ++orientation)
      addSteps<T>(steps[orientation], slot, list, orientation);
    ++slot;
  }
  return steps;
}

}  // namespace

template <class T>
Hierarchy<T>::Hierarchy(Context& context, const SearchProblem& problem)
    : isDirected(problem.graph.isDirected()) {
  DynamicGraph<T> graph(context, problem.graph, problem.legs[0]);
  folding = foldTrees(context, graph, problem);
  const Contraction contraction = contractGraph(context, graph, folding.roots, problem.tuning);
  const Partition partition = partitionGraph(context, graph, contraction, problem.tuning);
  CancellationPoller poller(context);
  cells.resize(partition.cellCount);

  // An overlay node's slot in the overlay, or an interior node's index in its cell's `nodes`.
  std::vector<std::int32_t> ranks(graph.size());
  std::vector<Node> overlayNodes;
  const auto assignRank = [&](Node node, bool isOverlayPass) {
    poller.poll();
    if (partition.isInOverlay[node] != isOverlayPass) return;
    Cell<T>& cell = cells[partition.cellIndices[node]];
    ranks[node] = isOverlayPass ? overlayNodes.size() : cell.nodes.size();
    cell.nodes.push_back(node);
    if (isOverlayPass) overlayNodes.push_back(node);
  };
  for (const Node node : contraction.core) assignRank(node, true);
  for (const bool isOverlayPass : {true, false}) {
    std::for_each(contraction.contracted.rbegin(), contraction.contracted.rend(),
                  [&](Node node) { assignRank(node, isOverlayPass); });
  }
  overlaySize = std::ssize(overlayNodes);

  for (const Node node : contraction.core) {
    poller.poll(graph.degree(node));
    for (const Edge<T>& edge : graph.getEdges(node)) {
      coreEdges.push_back({ranks[edge.to], {edge.length[0], edge.length[1]}});
    }
    coreOffsets.push_back(std::ssize(coreEdges));
  }
  overlaySteps = buildSteps(context, graph, std::span(overlayNodes).subspan(coreSize()), coreSize(),
                            isDirected, [&](Node node) { return ranks[node]; });

  std::vector<std::vector<std::int32_t>> scratch(context.threads());
  context.parallelFor(cells.size(), [&](Index index, int thread) {
    constexpr std::int32_t kAbsent = -1;
    std::vector<std::int32_t>& localSlots = scratch[thread];
    localSlots.resize(overlaySize, kAbsent);
    Cell<T>& cell = cells[index];
    const auto interior = std::ranges::partition_point(
        cell.nodes, [&](Node node) { return partition.isInOverlay[node]; });
    const auto addOverlaySlot = [&](Node node) {
      localSlots[ranks[node]] = std::ssize(cell.overlaySlots);
      cell.overlaySlots.push_back(ranks[node]);
    };
    for (auto node = interior; node != cell.nodes.end(); ++node) {
      for (const Edge<T>& edge : graph.getEdges(*node)) {
        if (partition.cellIndices[edge.to] != index && localSlots[ranks[edge.to]] == kAbsent)
          addOverlaySlot(edge.to);
      }
    }
    cell.ghostCount = std::ssize(cell.overlaySlots);
    std::for_each(cell.nodes.begin(), interior, addOverlaySlot);
    const auto getSlot = [&](Node node) {
      return partition.isInOverlay[node] ? localSlots[ranks[node]] : cell.ghostCount + ranks[node];
    };
    cell.steps = buildSteps(context, graph, {interior, cell.nodes.end()}, cell.overlaySlots.size(),
                            isDirected, getSlot);
    for (const std::int32_t slot : cell.overlaySlots) localSlots[slot] = kAbsent;
    cell.weights.reserve(cell.nodes.size());
    for (const Node node : cell.nodes) cell.weights.push_back(folding.weights[node]);
  });
}

template struct Hierarchy<float>;
template struct Hierarchy<double>;

}  // namespace exemplars::graph
