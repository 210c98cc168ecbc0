// Walk counts bound balls in the detour, as they bound balls in hops in ball_bounds.h. With detours
// rounded down to levels, and B(k, v) the weight within k levels of v,
//
//   B(k, v) ≤ w(v) + Σ B(k − level(v, u), u) over the arcs (v, u).
//
// Cycles of level 0 are contracted first. Walks that go up an arc of the hub's tree and straight
// back down are not counted: at a node of high degree they would outnumber all others.
#include "algorithms/graph/detour_graph.h"
#include "core/huge_pages.h"
#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {
namespace {

constexpr Node kNone = -1;
// Counts are fixed-point fractions of the total weight, and saturate at it.
using Count = std::uint32_t;
constexpr Count kTotal = 1 << 30;

Count addSaturating(Count a, Count b) { return std::min(a + b, kTotal); }

// The strongly connected components of some arcs, numbered so that none of those arcs ascends.
struct Components {
  std::vector<Node> indices;  // By node.
  std::vector<Node> nodes;    // In ascending order of component.
  Node count = 0;
};

// Tarjan's algorithm (1972), on the arcs whose detours are below `limit`.
Components findComponents(CancellationPoller& poller, const DetourGraph& graph,
                          std::int32_t limit) {
  struct Frame {
    Node node, preorder;
    std::int32_t nextArc;
  };
  Components components{std::vector<Node>(graph.size(), kNone), {}};
  std::vector<Node> lowLinks(graph.size(), kNone), openNodes;
  std::vector<Frame> frames;
  Node visitedCount = 0;
  const auto enter = [&](Node node) {
    frames.push_back({node, lowLinks[node] = visitedCount++, graph.offsets[node]});
    openNodes.push_back(node);
  };
  for (Node root = 0; root < graph.size(); ++root) {
    if (lowLinks[root] == kNone) enter(root);
    while (!frames.empty()) {
      poller.poll();
      auto& [node, preorder, nextArc] = frames.back();
      if (nextArc < graph.offsets[node + 1]) {
        const auto [head, detour] = graph.arcs[nextArc];
        if (detour < limit && lowLinks[head] == kNone) {
          enter(head);  // The arc is visited again on return.
          continue;
        }
        if (detour < limit && components.indices[head] == kNone)
          lowLinks[node] = std::min(lowLinks[node], lowLinks[head]);
        ++nextArc;
        continue;
      }
      const bool isComponentRoot = lowLinks[node] == preorder;
      while (isComponentRoot && components.indices[node] == kNone) {
        components.indices[openNodes.back()] = components.count;
        components.nodes.push_back(openNodes.back());
        openNodes.pop_back();
      }
      components.count += isComponentRoot;
      frames.pop_back();
    }
  }
  return components;
}

// The graph of those components.
struct LevelGraph {
  struct Vertex {
    Node parent = kNone;       // In the hub's tree. Its arc to this vertex has level 0.
    std::int32_t parentLevel;  // Of the arc back to the parent.
  };
  struct Arc {
    Node tail, head;
  };

  LevelGraph(CancellationPoller& poller, const SearchProblem& problem, const DetourGraph& graph,
             std::int32_t levelUnits, std::int32_t levelCount)
      : components(findComponents(poller, graph, levelUnits)),
        vertices(components.count, {kNone, levelCount}),
        weights(components.count),
        arcsByLevel(levelCount) {
    const auto forEachArc = [&](const auto& visit) {
      for (const Node node : components.nodes) {
        poller.poll(graph.getArcs(node).size());
        for (const auto [head, detour] : graph.getArcs(node))
          visit(components.indices[node], head, detour);
      }
    };
    forEachArc([&](Node tail, Node node, std::int32_t detour) {
      if (detour == 0 && components.indices[node] != tail)
        vertices[components.indices[node]].parent = tail;
    });
    forEachArc([&](Node tail, Node node, std::int32_t detour) {
      const Node head = components.indices[node];
      const std::int32_t level = detour / levelUnits;
      if (head == vertices[tail].parent) {
        vertices[tail].parentLevel = std::min(vertices[tail].parentLevel, level);
      } else if (level < levelCount && head != tail &&
                 (level > 0 || vertices[head].parent != tail)) {
        arcsByLevel[level].push_back({tail, head});
      }
    });
    for (Node node = 0; node < graph.size(); ++node) {
      Count& weight = weights[components.indices[node]];
      weight = addSaturating(weight, static_cast<Count>(std::ceil(problem.weight(node) /
                                                                  problem.totalWeight * kTotal)));
    }
  }

  Components components;
  std::vector<Vertex> vertices;
  std::vector<Count> weights;
  std::vector<std::vector<Arc>> arcsByLevel;  // Without those of the tree, by ascending tail.
};

}  // namespace

std::vector<double> boundMeanDetours(Context& context, const SearchProblem& problem,
                                     const DetourGraph& graph) {
  CancellationPoller poller(context);
  const auto levelCount = static_cast<std::int32_t>(
      std::clamp<Index>(problem.tuning.detourLevelCount, 1, DetourGraph::kRangeUnits));
  const std::int32_t levelUnits = DetourGraph::kRangeUnits / levelCount;
  const LevelGraph levels(poller, problem, graph, levelUnits, levelCount);
  const Index size = levels.components.count;
  // Until its level is reached, an element holds the walks that start with the arc to the parent.
  std::vector<Count> table, otherWalks;
  reserveHugePages(table, levelCount * size);
  poller.assign(table, levelCount * size, Count{0});
  std::vector<double> outsideWeights(size);
  for (Index level = 0; level < levelCount; ++level) {
    otherWalks = levels.weights;
    for (Index arcLevel = 1; arcLevel <= level; ++arcLevel) {
      poller.poll(levels.arcsByLevel[arcLevel].size());
      const Count* balls = &table[(level - arcLevel) * size];
      for (const auto [tail, head] : levels.arcsByLevel[arcLevel])
        otherWalks[tail] = addSaturating(otherWalks[tail], balls[head]);
    }
    Count* balls = &table[level * size];
    auto arc = levels.arcsByLevel[0].begin();
    for (Node vertex = 0; vertex < size; ++vertex) {
      Count& walks = otherWalks[vertex];
      for (; arc != levels.arcsByLevel[0].end() && arc->tail == vertex; ++arc)
        walks = addSaturating(walks, balls[arc->head]);
      balls[vertex] = addSaturating(balls[vertex], walks);
      outsideWeights[vertex] += kTotal - balls[vertex];
      if (const Node parent = levels.vertices[vertex].parent; parent != kNone)
        otherWalks[parent] = addSaturating(otherWalks[parent], walks);
    }
    poller.poll(size);
    for (Node vertex = 0; vertex < size; ++vertex) {
      const auto [parent, parentLevel] = levels.vertices[vertex];
      if (level + parentLevel >= levelCount) continue;
      balls[parentLevel * size + vertex] =
          balls[parent] - (balls[parent] < kTotal ? otherWalks[vertex] : 0);
    }
  }
  std::vector<double> bounds(graph.size());
  for (Node node = 0; node < graph.size(); ++node)
    bounds[node] = outsideWeights[levels.components.indices[node]] / kTotal * levelUnits;
  return bounds;
}

}  // namespace exemplars::graph
