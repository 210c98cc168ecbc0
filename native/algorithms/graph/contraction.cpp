#include "algorithms/graph/contraction.h"

#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {
namespace {

// Each neighbour of a node gets a lane of one batch. The last lane represents all other nodes.
constexpr int kOtherLane = kBatchSize - 1;

// Each pass contracts the nodes of up to this degree, first within each block and then globally.
// More passes add fewer shortcuts.
constexpr int kBlockDegreeLimits[] = {2, 3, 4, 5, 6, 8};
constexpr int kGlobalDegreeLimits[] = {2, 4, 6, 8, 10, 12, kOtherLane, kOtherLane};

template <class T>
class Contractor {
 public:
  // Modifies only the edge lists of the nodes in [first, first + count).
  Contractor(DynamicGraph<T>& graph, Node first, Node count, const GraphTuning& tuning)
      : graph_(graph),
        tuning_(tuning),
        first_(first),
        count_(count),
        lanes_(count + 1, kOtherLane) {}

  // Moves nodes from contraction.core to contraction.contracted.
  void run(Context& context, std::span<const int> degreeLimits, Contraction& contraction) {
    CancellationPoller poller(context);
    for (const int limit : degreeLimits) {
      std::erase_if(contraction.core, [&](Node node) {
        poller.poll(limit);
        if (!canContract(node, limit)) return false;
        contractNode(node);
        contraction.contracted.push_back(node);
        return true;
      });
    }
  }

 private:
  // Nodes outside the range share the last offset.
  std::uint32_t getOffset(Node node) const {
    return std::min<std::uint32_t>(node - first_, count_);
  }
  std::uint8_t& getLane(Node node) { return lanes_[getOffset(node)]; }

  bool canContract(Node node, int degreeLimit) {
    if (graph_.degree(node) == 0 || graph_.degree(node) > degreeLimit) return false;
    for (const Edge<T>& edge : graph_.getEdges(node)) {
      if (getOffset(edge.to) == count_ || graph_.degree(edge.to) > tuning_.maxNeighbourDegree)
        return false;
    }
    return true;
  }

  void contractNode(Node node) {
    degree_ = graph_.degree(node);
    std::ranges::copy(graph_.getEdges(node), incident_);
    detachNode(node);
    addShortcuts();
    const auto list = graph_.getEdges(node);
    const auto getMinLength = [](const Edge<T>& edge) { return std::ranges::min(edge.length); };
    std::swap(list[0], *std::ranges::min_element(list, {}, getMinLength));
  }

  // Removes `node` from its neighbours' lists, and records the edges among them.
  void detachNode(Node node) {
    for (int i = 0; i < degree_; ++i) getLane(incident_[i].to) = i;
    for (int i = 0; i < degree_; ++i) {
      direct_[i].setConstant(kUnreachable<T>);
      const auto list = graph_.getEdges(incident_[i].to);
      const int last = std::ssize(list) - 1;
      int hole = last;
      unsigned adjacentMask = 0;
      for (int position = 0; position <= last; ++position) {
        const int j = getLane(list[position].to);
        direct_[i][j] = list[position].length[0];
        positions_[i][j] = position;
        adjacentMask |= 1u << j;
        hole = list[position].to == node ? position : hole;
      }
      list[hole] = list[last];
      positions_[i][getLane(list[hole].to)] = hole;
      graph_.truncate(incident_[i].to, last);
      adjacentMasks_[i] = adjacentMask;
    }
    for (int i = 0; i < degree_; ++i) getLane(incident_[i].to) = kOtherLane;
  }

  // Joins two neighbours unless a witness, a path of up to two edges among neighbours, is as short.
  void addShortcuts() {
    DistanceBatch<T> witnesses[kOtherLane];
    for (int i = 0; i < degree_; ++i) {
      witnesses[i] = direct_[i];
      if (degree_ <= 2 || !tuning_.useWitnessSearch) continue;
      for (int via = 0; via < degree_; ++via) {
        witnesses[i] = witnesses[i].min(direct_[via] + direct_[i][via]);
      }
    }
    for (int i = 1; i < degree_; ++i) {
      for (int j = 0; j < i; ++j) {
        const T forward = incident_[i].length[1] + incident_[j].length[0];
        const T backward = incident_[j].length[1] + incident_[i].length[0];
        if (!(int{forward < witnesses[i][j]} | int{backward < witnesses[j][i]})) continue;
        const T minForward = std::min(forward, direct_[i][j]),
                minBackward = std::min(backward, direct_[j][i]);
        setShortcut(i, j, minForward, minBackward);
        setShortcut(j, i, minBackward, minForward);
      }
    }
  }

  void setShortcut(int i, int j, T forward, T backward) {
    const Edge<T> edge{incident_[j].to, {forward, backward}};
    if (adjacentMasks_[i] >> j & 1) {
      graph_.getEdges(incident_[i].to)[positions_[i][j]] = edge;
    } else {
      graph_.addEdge(incident_[i].to, edge);
    }
  }

  DynamicGraph<T>& graph_;
  const GraphTuning& tuning_;
  const Node first_;
  const std::uint32_t count_;
  std::vector<std::uint8_t> lanes_;

  // The neighbourhood of the node being contracted, by lane.
  int degree_ = 0;
  Edge<T> incident_[kOtherLane];
  DistanceBatch<T> direct_[kOtherLane];
  int positions_[kOtherLane][kBatchSize];
  unsigned adjacentMasks_[kOtherLane];
};

}  // namespace

template <class T>
Contraction contractGraph(Context& context, DynamicGraph<T>& graph, const std::vector<Node>& nodes,
                          const GraphTuning& tuning) {
  Contraction result =
      context.parallelReduce(ceilDiv(graph.size(), kBlockSize), [&](Index block, int) {
        const Node first = block * kBlockSize,
                   count = std::min<Index>(kBlockSize, graph.size() - first);
        Contraction part;
        part.core.assign(std::ranges::lower_bound(nodes, first),
                         std::ranges::lower_bound(nodes, first + count));

        Contractor<T>(graph, first, count, tuning).run(context, kBlockDegreeLimits, part);
        return part;
      });
  Contractor<T>(graph, 0, graph.size(), tuning).run(context, kGlobalDegreeLimits, result);
  return result;
}

template Contraction contractGraph(Context&, DynamicGraph<float>&, const std::vector<Node>&,
                                   const GraphTuning&);
template Contraction contractGraph(Context&, DynamicGraph<double>&, const std::vector<Node>&,
                                   const GraphTuning&);

}  // namespace exemplars::graph
