// Dijkstra's algorithm, pruned at each node that is no nearer to the source than to a pick. By the
// triangle inequality, neither is any node that is reached through it.
#include "algorithms/selection/neighbour_search.h"
#include "spaces/graph/cancellation_poller.h"
#include "spaces/graph/graph_space.h"
#include "spaces/graph/node_heap.h"

namespace exemplars::selection {
namespace {

constexpr Index kSourcesPerTask = 8;

// One call at a time.
class GraphSearch final : public NeighbourSearch {
 public:
  GraphSearch(Context& context, const graph::Adjacency& arcs)
      : NeighbourSearch("prunedDijkstra", 2 * kSourcesPerTask),
        arcs_(arcs),
        balls_(context.threads()) {}

  void search(Context& context, std::span<const Index> sources, const Array<float>& limits,
              Sink sink) const override {
    const Index count = std::ssize(sources);
    context.parallelFor(ceilDiv(count, kSourcesPerTask), [&](Index task, int slot) {
      const Index first = task * kSourcesPerTask;
      Ball& ball = balls_[slot];
      std::vector<Neighbour> neighbours;
      for (const Index source : sources.subspan(first, std::min(kSourcesPerTask, count - first))) {
        fillBall(context, source, limits, ball);
        neighbours.clear();
        for (const graph::Node node : ball.nodes) {
          const float bound = toLowerBound(ball.distances[node]);
          if (bound < limits[node]) neighbours.push_back({node, bound});
        }
        sink(source, neighbours);
      }
    });
  }

  void computeDistances(Context& context, const Space&, Index source, std::span<const Index> items,
                        const Array<float>& limits, double* out) const override {
    fillBall(context, source, limits, balls_[0]);
    for (const Index item : items) *out++ = balls_[0].distances[item];
  }

 private:
  // The nodes that a search has reached. The other nodes' distances are infinite.
  struct Ball {
    std::vector<graph::Node> nodes;
    std::vector<double> distances;
  };

  void fillBall(Context& context, Index source, const Array<float>& limits, Ball& ball) const {
    auto& [nodes, distances] = ball;
    graph::CancellationPoller poller(context);
    if (distances.empty()) poller.assign(distances, std::ssize(arcs_.offsets) - 1, kInfinity);
    for (const graph::Node node : nodes) distances[node] = kInfinity;
    nodes.clear();
    graph::NodeHeap<double> heap;
    heap.push(distances[source] = 0, static_cast<graph::Node>(source));
    while (!heap.empty()) {
      const auto [distance, node] = heap.pop();
      if (distance > distances[node]) continue;
      nodes.push_back(node);
      poller.poll(arcs_.getHeads(node).size());
      for (Index arc = arcs_.offsets[node]; arc < arcs_.offsets[node + 1]; ++arc) {
        const double tentative = distance + arcs_.length(arc);
        const graph::Node head = arcs_.heads[arc];
        if (tentative < std::min<double>(limits[head], distances[head]))
          heap.push(distances[head] = tentative, head);
      }
    }
  }

  const graph::Adjacency& arcs_;
  mutable std::vector<Ball> balls_;  // One for each thread, so that no search clears all nodes.
};

}  // namespace

std::unique_ptr<NeighbourSearch> createGraphSearch(Context& context, const Space& space) {
  const auto* graph = dynamic_cast<const graph::GraphSpace*>(&space);
  if (!graph || graph->legs().size() > 1) return nullptr;
  return std::make_unique<GraphSearch>(context, *graph->legs()[0].forward);
}

}  // namespace exemplars::selection
