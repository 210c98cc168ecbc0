#include "spaces/graph/csr_graph.h"

#include <cmath>
#include <numeric>

#include "core/error.h"
#include "core/huge_pages.h"
#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {
namespace {

// Removes self-loops, and all but the shortest of parallel arcs.
void removeRedundantArcs(CancellationPoller& poller, Adjacency& arcs) {
  const Node size = std::ssize(arcs.offsets) - 1;
  const bool hasLengths = !arcs.lengths.empty();
  std::vector<std::int32_t> lastArcTo(size, -1);
  std::int32_t keptCount = 0;
  for (Node node = 0; node < size; ++node) {
    const std::int32_t begin = std::exchange(arcs.offsets[node], keptCount),
                       end = arcs.offsets[node + 1];
    const std::int32_t firstKept = keptCount;
    poller.poll(end - begin);
    for (std::int32_t arc = begin; arc < end; ++arc) {
      const Node head = arcs.heads[arc];
      if (const std::int32_t parallelArc = lastArcTo[head]; parallelArc >= firstKept) {
        if (hasLengths)
          arcs.lengths[parallelArc] = std::min(arcs.lengths[parallelArc], arcs.lengths[arc]);
      } else if (head != node) {
        lastArcTo[head] = keptCount;
        if (hasLengths) arcs.lengths[keptCount] = arcs.lengths[arc];
        arcs.heads[keptCount++] = head;
      }
    }
  }
  arcs.offsets[size] = keptCount;
  arcs.heads.resize(keptCount);
  if (hasLengths) arcs.lengths.resize(keptCount);
}

// forEachArc(visit) calls visit(tail, head, index into `lengths`) for each arc.
template <class ForEachArc>
Adjacency groupByTail(Index nodeCount, std::span<const double> lengths,
                      const ForEachArc& forEachArc) {
  Adjacency arcs;
  // Counting sort. Counts are shifted by two, so that the fill pass leaves the final offsets.
  arcs.offsets.resize(nodeCount + 2);
  std::int32_t* const offsets = arcs.offsets.data();
  forEachArc([=](Node tail, Node, Index) { ++offsets[tail + 2]; });
  std::partial_sum(offsets, offsets + nodeCount + 2, offsets);
  reserveHugePages(arcs.heads, arcs.offsets.back());
  if (!lengths.empty()) reserveHugePages(arcs.lengths, arcs.offsets.back());
  arcs.heads.resize(arcs.offsets.back());
  if (!lengths.empty()) arcs.lengths.resize(arcs.offsets.back());
  forEachArc([=, heads = arcs.heads.data(), copies = arcs.lengths.data()](Node tail, Node head,
                                                                          Index edge) {
    const std::int32_t arc = offsets[tail + 1]++;
    heads[arc] = head;
    if (!lengths.empty()) copies[arc] = lengths[edge];
  });
  arcs.offsets.pop_back();
  return arcs;
}

Adjacency buildAdjacency(CancellationPoller& poller, const EdgeList& edges) {
  constexpr Index kChunkSize = 4096;
  Adjacency arcs = groupByTail(edges.nodeCount, edges.lengths, [&](const auto visit) {
    const auto [_, isDirected, from, to, lengths] = edges;
    for (Index first = 0; first < std::ssize(from); first += kChunkSize) {
      poller.poll(kChunkSize);
      for (Index edge = first; edge < std::min(first + kChunkSize, std::ssize(from)); ++edge) {
        visit(from[edge], to[edge], edge);
        if (!isDirected) visit(to[edge], from[edge], edge);
      }
    }
  });
  removeRedundantArcs(poller, arcs);
  return arcs;
}

Adjacency transposeArcs(CancellationPoller& poller, const Adjacency& arcs) {
  const Node nodeCount = std::ssize(arcs.offsets) - 1;
  return groupByTail(nodeCount, arcs.lengths, [&](const auto visit) {
    for (Node node = 0; node < nodeCount; ++node) {
      poller.poll(arcs.getHeads(node).size());
      for (const Node& head : arcs.getHeads(node)) visit(head, node, &head - arcs.heads.data());
    }
  });
}

struct BfsTree {
  std::vector<Node> order;
  double meanHops = 0;
  double height = 0;  // The maximum path length from the root.
};

// Also sets the levels of `arcs`.
BfsTree buildBfsTree(Context& context, Adjacency& arcs, Node root) {
  const Index size = std::ssize(arcs.offsets) - 1;
  CancellationPoller poller(context);
  BfsTree tree{std::vector<Node>(size + 1, root)};
  std::vector<std::uint8_t> isVisited(size);
  std::vector<double> depths(arcs.lengths.empty() ? 0 : size + 1);
  isVisited[root] = true;
  arcs.levels.resize(size);
  Index queueEnd = 1, hops = 0;
  for (Index front = 0, levelEnd = 1; front < queueEnd && queueEnd < size; ++front) {
    const Node node = tree.order[front];
    poller.poll(arcs.getHeads(node).size());
    for (Index arc = arcs.offsets[node], end = arcs.offsets[node + 1]; arc < end; ++arc) {
      // Branchless enqueue: always write, and advance only for an unvisited node.
      const Node head = tree.order[queueEnd] = arcs.heads[arc];
      if (!depths.empty()) depths[queueEnd] = depths[front] + arcs.lengths[arc];
      queueEnd += !std::exchange(isVisited[head], true);
    }
    if (front + 1 == levelEnd || queueEnd == size) {
      tree.meanHops += static_cast<double>(++hops) * (queueEnd - levelEnd) / size;
      for (; levelEnd < queueEnd; ++levelEnd) arcs.levels[tree.order[levelEnd]] = hops;
    }
  }
  if (queueEnd < size) throw Error("ERR_DISCONNECTED", "some nodes cannot reach others");
  tree.order.pop_back();
  tree.height = depths.empty() ? hops : *std::max_element(depths.begin(), depths.end() - 1);
  return tree;
}

Node findHub(const Adjacency& arcs) {
  Node hub = 0;
  for (Node node = 1; node + 1 < std::ssize(arcs.offsets); ++node) {
    if (arcs.getHeads(node).size() > arcs.getHeads(hub).size()) hub = node;
  }
  return hub;
}

}  // namespace

CsrGraph::CsrGraph(Context& context, const EdgeList& input) : isDirected_(input.isDirected) {
  EdgeList edges = input;
  context.reserveMemory(24.0 * edges.from.size() + 32.0 * edges.nodeCount, "the graph");
  CancellationPoller poller(context);
  bool hasEqualLengths = !edges.lengths.empty() && edges.lengths[0] > 0;
  for (const double length : edges.lengths) {
    poller.poll();
    hasEqualLengths &= length == edges.lengths[0];
    hasIntegerLengths_ &= length == std::floor(length);
  }
  if (hasEqualLengths) {
    unitLength_ = edges.lengths[0];
    hasIntegerLengths_ = true;
    edges.lengths = {};
  }

  out_ = buildAdjacency(poller, edges);
  const Node hub = findHub(out_);
  BfsTree tree = buildBfsTree(context, out_, hub);
  bfsOrder_ = std::move(tree.order);
  bfsRanks_.resize(size());
  for (Node rank = 0; rank < size(); ++rank) {
    poller.poll();
    bfsRanks_[bfsOrder_[rank]] = rank;
  }
  meanHops_ = tree.meanHops;
  diameterBound_ = 2 * tree.height;
  if (isDirected_) {
    in_ = transposeArcs(poller, out_);
    diameterBound_ = tree.height + buildBfsTree(context, in_, hub).height;
  }
}

std::vector<Leg> CsrGraph::getLegs(Direction direction) const {
  if (!isDirected_) return {{&out_, &out_}};
  const Leg out{&out_, &in_}, in{&in_, &out_};
  if (direction == Direction::kRoundTrip) return {out, in};
  return {direction == Direction::kOut ? out : in};
}

std::int64_t CsrGraph::byteCount() const {
  const auto countBytes = [](const Adjacency& arcs) {
    return 4 * (2 * arcs.levels.size() + arcs.heads.capacity()) + 8 * arcs.lengths.capacity();
  };
  return countBytes(out_) + countBytes(in_) + 8 * size();
}

}  // namespace exemplars::graph
