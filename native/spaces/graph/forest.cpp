#include "spaces/graph/forest.h"

#include "spaces/graph/cancellation_poller.h"
#include "spaces/graph/node_heap.h"

namespace exemplars::graph {
namespace {

struct LabelledDistance {
  double distance;
  std::int32_t label;

  bool operator<(const LabelledDistance& other) const {
    return (distance < other.distance) | ((distance == other.distance) & (label < other.label));
  }
};

// Each level of the queue is in ascending order of labels, which breaks the ties.
void growByBfs(CancellationPoller& poller, const Adjacency& arcs, std::span<const Index> sources,
               Forest& forest) {
  auto& [distances, labels, parents, order] = forest;
  order.assign(sources.begin(), sources.end());
  for (std::size_t front = 0; front < order.size(); ++front) {
    const Node node = order[front];
    poller.poll(arcs.getHeads(node).size());
    for (const Node head : arcs.getHeads(node)) {
      if (labels[head] >= 0) continue;
      distances[head] = distances[node] + 1;
      labels[head] = labels[node];
      parents[head] = node;
      order.push_back(head);
    }
  }
}

void growByDijkstra(CancellationPoller& poller, const Adjacency& arcs,
                    std::span<const Index> sources, Forest& forest) {
  auto& [distances, labels, parents, order] = forest;
  NodeHeap<LabelledDistance> heap;
  for (const Index source : sources) heap.push({0, labels[source]}, static_cast<Node>(source));
  while (!heap.empty()) {
    const auto [key, node] = heap.pop();
    if (LabelledDistance{distances[node], labels[node]} < key) continue;
    order.push_back(node);
    poller.poll(arcs.getHeads(node).size());
    for (Index arc = arcs.offsets[node], end = arcs.offsets[node + 1]; arc < end; ++arc) {
      const Node head = arcs.heads[arc];
      const LabelledDistance tentative{key.distance + arcs.lengths[arc], key.label};
      if (!(tentative < LabelledDistance{distances[head], labels[head]})) continue;
      distances[head] = tentative.distance;
      labels[head] = tentative.label;
      parents[head] = node;
      heap.push(tentative, head);
    }
  }
}

}  // namespace

Forest::Forest(Context& context, const Adjacency& arcs, std::span<const Index> sources) {
  const Index size = std::ssize(arcs.offsets) - 1;
  CancellationPoller poller(context);
  poller.assign(distances, size, kInfinity);
  poller.assign(labels, size, -1);
  poller.assign(parents, size, -1);
  order.reserve(size);
  for (std::int32_t label = 0; label < std::ssize(sources); ++label) {
    const auto source = static_cast<Node>(sources[label]);
    distances[source] = 0;
    labels[source] = label;
    parents[source] = source;
  }
  (arcs.lengths.empty() ? growByBfs : growByDijkstra)(poller, arcs, sources, *this);
}

// The path from the second-nearest source enters the node's cell by an arc from another cell.
std::vector<double> Forest::computeSecondDistances(Context& context, const Adjacency& arcs,
                                                   std::span<const Index> sources) const {
  CancellationPoller poller(context);
  std::vector<double> seconds;
  poller.assign(seconds, std::ssize(distances), kInfinity);
  NodeHeap<double> heap;
  const auto relaxArcs = [&](Node node, double distance, bool isWithinCell) {
    poller.poll(arcs.getHeads(node).size());
    for (Index arc = arcs.offsets[node], end = arcs.offsets[node + 1]; arc < end; ++arc) {
      const Node head = arcs.heads[arc];
      const double tentative = distance + arcs.length(arc);
      if ((labels[head] == labels[node]) == isWithinCell && tentative < seconds[head])
        heap.push(seconds[head] = tentative, head);
    }
  };
  // Arcs of length 0 can put a source in the cell of another.
  for (const Index source : sources) {
    if (parents[source] != source) heap.push(seconds[source] = 0, static_cast<Node>(source));
  }
  for (Node node = 0; node < std::ssize(distances); ++node) relaxArcs(node, distances[node], false);
  while (!heap.empty()) {
    const auto [distance, node] = heap.pop();
    if (distance == seconds[node]) relaxArcs(node, distance, true);
  }
  return seconds;
}

}  // namespace exemplars::graph
