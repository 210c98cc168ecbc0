// Amortises the cancellation check over the iterations of a long serial loop.
#pragma once

#include "core/context.h"

namespace exemplars::graph {

class CancellationPoller {
 public:
  explicit CancellationPoller(Context& context) : context_(context) {}

  // Counts one iteration that scans `arcCount` arcs.
  void poll(Index arcCount = 0) {
    remainingSteps_ -= arcCount + 1;
    if (remainingSteps_ >= 0) return;
    remainingSteps_ = kStepsPerCheck;
    context_.throwIfCancelled();
  }

  // A cancellable items.assign(count, value): page faults cost about 1 ms per few megabytes.
  template <class T>
  void assign(std::vector<T>& items, Index count, const T& value) {
    items.clear();
    items.reserve(count);
    while (std::ssize(items) < count) {
      items.resize(std::min(count, std::ssize(items) + kStepsPerCheck), value);
      context_.throwIfCancelled();
    }
  }

 private:
  // About a millisecond even where each step misses the cache.
  static constexpr Index kStepsPerCheck = 8192;

  Context& context_;
  Index remainingSteps_ = kStepsPerCheck;
};

}  // namespace exemplars::graph
