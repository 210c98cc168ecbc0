// Priority sampling (Duffield, Lund and Thorup, 2007): keep the items with the highest
// importance / uniform. The size is bounded whatever the scale of the importances, and an item is
// kept with probability min(1, importance / threshold).
#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "core/fields.h"
#include "core/types.h"

namespace exemplars {

template <class Item>
class PrioritySample {
 public:
  struct Entry {
    Item item;
    double priority;
    EXEMPLARS_FIELDS(item, priority)
  };

  PrioritySample() = default;
  // Priorities up to `minThreshold` are never kept, so a block need not list all of its rows.
  PrioritySample(Index capacity, double minThreshold)
      : capacity_(capacity), threshold_(capacity > 0 ? minThreshold : kInfinity) {}

  // `uniform` is in (0, 1].
  void offer(const Item& item, double importance, double uniform) {
    if (importance > threshold_ * uniform) insert({item, importance / uniform});
  }

  void merge(const PrioritySample& later) {
    threshold_ = std::max(threshold_, later.threshold_);
    for (const Entry& entry : later.entries_) insert(entry);
  }

  // Keeps the `size` highest priorities. The result does not depend on the order of merges.
  void truncate(Index size) {
    if (std::ssize(entries_) > size) {
      std::vector<double> priorities;
      priorities.reserve(entries_.size());
      for (const Entry& entry : entries_) priorities.push_back(entry.priority);
      std::ranges::nth_element(priorities, priorities.begin() + size, std::greater{});
      threshold_ = std::max(threshold_, priorities[size]);
    }
    std::erase_if(entries_, [&](const Entry& entry) { return entry.priority <= threshold_; });
  }

  // Both are valid after truncate().
  const std::vector<Entry>& entries() const { return entries_; }
  double threshold() const { return threshold_; }

 private:
  void insert(const Entry& entry) {
    if (!(entry.priority > threshold_)) return;
    entries_.push_back(entry);
    if (std::ssize(entries_) > 2 * capacity_) truncate(capacity_);
  }

  Index capacity_ = 0;
  double threshold_ = kInfinity;  // The highest priority that was discarded.
  std::vector<Entry> entries_;

 public:
  EXEMPLARS_FIELDS(capacity_, threshold_, entries_)
};

}  // namespace exemplars
