// A mutable graph for tree folding and contraction. One edge holds both arcs between two nodes.
#pragma once

#include "algorithms/graph/distance_batch.h"
#include "spaces/graph/csr_graph.h"

namespace exemplars::graph {

template <class T>
struct Edge {
  Node to;
  T length[2];  // By orientation: forward, backward. kUnreachable where there is no arc.
};

// Blocks of this many nodes are built and contracted in parallel. Larger blocks have fewer boundary
// nodes; smaller ones fit in cache.
inline constexpr Node kBlockSize = 1 << 15;

constexpr int getBlockIndex(Node node) { return static_cast<std::uint32_t>(node) / kBlockSize; }

// Node i here is input.bfsOrder()[i], for locality. Threads may modify different blocks at once.
template <class T>
class DynamicGraph {
 public:
  DynamicGraph(Context& context, const CsrGraph& input, Leg leg);

  Index size() const { return std::ssize(lists_); }
  int degree(Node node) const { return lists_[node].size; }

  // Valid until the next addEdge().
  std::span<Edge<T>> getEdges(Node node) {
    return {pools_[getBlockIndex(node)].data() + lists_[node].begin,
            static_cast<std::size_t>(lists_[node].size)};
  }

  void truncate(Node node, int degree) { lists_[node].size = degree; }

  void addEdge(Node node, const Edge<T>& edge) {
    List& list = lists_[node];
    std::vector<Edge<T>>& pool = pools_[getBlockIndex(node)];
    if (list.size == list.capacity) growList(list, pool);
    pool[list.begin + list.size++] = edge;
  }

 private:
  struct List {
    std::uint32_t begin;
    int size, capacity;
  };

  static void growList(List& list, std::vector<Edge<T>>& pool);

  std::vector<List> lists_;
  std::vector<std::vector<Edge<T>>> pools_;
};

}  // namespace exemplars::graph
