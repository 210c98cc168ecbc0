// The priority queue of lazy greedy selection (Minoux, 1978). An item's value never rises as picks
// are added, so a stale value is an upper bound, and only the top entries need evaluating again.
#pragma once

#include <algorithm>
#include <vector>

#include "core/types.h"

namespace exemplars::selection {

struct Entry {
  double value;
  Index item;
  Index pickCount = 0;  // The picks that `value` accounts for.

  // The greatest entry has the highest value and, among equals, the lowest index.
  friend bool operator<(const Entry& a, const Entry& b) {
    return a.value != b.value ? a.value < b.value : a.item > b.item;
  }
};

class Heap {
 public:
  Heap() = default;
  explicit Heap(std::vector<Entry> entries) : entries_(std::move(entries)) {
    std::make_heap(entries_.begin(), entries_.end());
  }

  bool empty() const { return entries_.empty(); }
  const Entry& top() const { return entries_.front(); }

  void push(const Entry& entry) {
    entries_.push_back(entry);
    std::push_heap(entries_.begin(), entries_.end());
  }

  Entry pop() {
    std::pop_heap(entries_.begin(), entries_.end());
    const Entry entry = entries_.back();
    entries_.pop_back();
    return entry;
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace exemplars::selection
