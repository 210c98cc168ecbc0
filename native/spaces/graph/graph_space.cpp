#include "spaces/graph/graph_space.h"

#include "core/simd.h"
#include "core/summary.h"
#include "spaces/graph/cancellation_poller.h"
#include "spaces/graph/node_heap.h"

namespace exemplars::graph {
namespace {

// Both searches return once shouldStop(node) holds for the node that was just settled.
template <class StopPredicate>
void runBfs(CancellationPoller& poller, const Adjacency& arcs, Node source,
            std::span<double> distances, StopPredicate& shouldStop) {
  std::vector<Node> queue(distances.size() + 1);
  std::vector<std::uint8_t> isVisited(distances.size());
  queue[0] = source;
  isVisited[source] = true;
  double hops = 0;
  for (Index front = 0, queueEnd = 1; front < queueEnd; ++hops) {
    for (const Index levelEnd = queueEnd; front < levelEnd; ++front) {
      distances[queue[front]] = hops;
      if (shouldStop(queue[front])) return;
      if (queueEnd == std::ssize(distances)) continue;
      const auto heads = arcs.getHeads(queue[front]);
      poller.poll(heads.size());
      for (const Node head : heads) {
        queue[queueEnd] = head;
        queueEnd += !std::exchange(isVisited[head], true);
      }
    }
  }
}

template <class StopPredicate>
void runDijkstra(CancellationPoller& poller, const Adjacency& arcs, Node source,
                 std::span<double> distances, StopPredicate& shouldStop) {
  std::ranges::fill(distances, kInfinity);
  NodeHeap<double> heap;
  heap.push(distances[source] = 0, source);
  while (!heap.empty()) {
    const auto [distance, node] = heap.pop();
    if (!heap.empty()) {
      const Index nextArc = arcs.offsets[heap.top().node];
      prefetch<1>(arcs.heads.data() + nextArc);
      prefetch<16>(arcs.lengths.data() + nextArc);
    }
    if (distance > distances[node]) continue;
    if (shouldStop(node)) return;
    poller.poll(arcs.getHeads(node).size());
    for (Index arc = arcs.offsets[node], end = arcs.offsets[node + 1]; arc < end; ++arc) {
      const Node head = arcs.heads[arc];
      const double tentative = distance + arcs.lengths[arc];
      if (tentative < distances[head]) heap.push(distances[head] = tentative, head);
    }
  }
}

template <class StopPredicate>
void runSearch(CancellationPoller& poller, const Adjacency& arcs, Node source,
               std::span<double> distances, StopPredicate shouldStop) {
  (arcs.lengths.empty() ? runBfs<StopPredicate>
                        : runDijkstra<StopPredicate>)(poller, arcs, source, distances, shouldStop);
}

}  // namespace

void computeShortestPaths(Context& context, const Adjacency& arcs, Node source,
                          std::span<double> distances) {
  CancellationPoller poller(context);
  runSearch(poller, arcs, source, distances, [](Node) { return false; });
}

GraphSpace::GraphSpace(std::shared_ptr<const CsrGraph> graph, Direction direction,
                       const double* weights)
    : Space({.size = graph->size(),
             .weights = weights,
             .totalWeight = computeTotalWeight(weights, graph->size()),
             .isSymmetric = !graph->isDirected() || direction == Direction::kRoundTrip,
             .hasTriangleInequality = true}),
      graph_(std::move(graph)),
      direction_(direction),
      legs_(graph_->getLegs(direction)),
      scale_(graph_->getScale(direction)) {}

double GraphSpace::computeRow(Context& context, Index from, double* out) const {
  return computeDistances(context, &Leg::forward, from, out);
}

double GraphSpace::computeColumn(Context& context, Index to, double* out) const {
  return computeDistances(context, &Leg::backward, to, out);
}

void GraphSpace::computePartialRow(Context& context, Index from, std::span<const Index> targets,
                                   double* out) const {
  if (targets.empty()) return;
  CancellationPoller poller(context);
  std::vector<std::uint8_t> isTarget(size());
  Index count = 0;
  for (const Index target : targets) count += !std::exchange(isTarget[target], true);
  Array<double> distances(size());
  std::fill_n(out, targets.size(), 0.0);
  for (const Leg& leg : legs_) {
    runSearch(
        poller, *leg.forward, from, std::span(distances.data(), size()),
        [&, remaining = count](Node node) mutable { return (remaining -= isTarget[node]) == 0; });
    for (std::size_t i = 0; i < targets.size(); ++i) out[i] += distances[targets[i]];
  }
}

double GraphSpace::computeDistances(Context& context, const Adjacency* Leg::* arcs, Node source,
                                    double* out) const {
  computeShortestPaths(context, *(legs_[0].*arcs), source, std::span(out, size()));
  if (legs_.size() > 1) {
    Array<double> backward(size());
    computeShortestPaths(context, *(legs_[1].*arcs), source, std::span(backward.data(), size()));
    Array<double>::Map(out, size()) += backward;
  }
  return computeWeightedMean(out);
}

}  // namespace exemplars::graph
