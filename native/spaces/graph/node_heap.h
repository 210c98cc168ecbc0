// The binary min-heap of Dijkstra's algorithm. Decrease-key pushes a duplicate entry.
#pragma once

#include "spaces/graph/csr_graph.h"

namespace exemplars::graph {

template <class Key>
class NodeHeap {
 public:
  struct Entry {
    Key key;
    Node node;
  };

  bool empty() const { return entries_.empty(); }
  const Entry& top() const { return entries_.front(); }

  void push(Key key, Node node) {
    entries_.emplace_back();
    siftUp(entries_.size() - 1, {key, node});
  }

  // Bottom-up deletion with a branchless choice of child, which std::pop_heap lacks.
  Entry pop() {
    const Entry first = top();
    const std::size_t last = entries_.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
      child += entries_[child + 1].key < entries_[child].key && child + 1 < last;
      entries_[hole] = entries_[child];
      hole = child;
    }
    siftUp(hole, entries_.back());
    entries_.pop_back();
    return first;
  }

 private:
  void siftUp(std::size_t hole, Entry entry) {
    for (; hole > 0 && entry.key < entries_[(hole - 1) / 2].key; hole = (hole - 1) / 2) {
      entries_[hole] = entries_[(hole - 1) / 2];
    }
    entries_[hole] = entry;
  }

  std::vector<Entry> entries_;
};

}  // namespace exemplars::graph
