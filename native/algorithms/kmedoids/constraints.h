// The moves that a search may make. Every route asks this type, and holds no rule of its own.
#pragma once

#include <algorithm>

#include "spaces/tiles.h"

namespace exemplars::kmedoids {

class Constraints {
 public:
  Constraints() = default;
  // `fixed` lists distinct candidates.
  explicit Constraints(tiles::Items fixed) : fixed_(std::move(fixed)) { std::ranges::sort(fixed_); }

  // The medoids of every solution, in ascending order. Each search starts with all of them.
  const tiles::Items& fixed() const { return fixed_; }

  // Whether a swap may replace this medoid.
  bool canRemove(Index item) const { return !std::ranges::binary_search(fixed_, item); }

  // Whether `start` holds any medoid beyond the fixed ones.
  bool hasRemovable(const tiles::Items& start) const { return start.size() > fixed_.size(); }

 private:
  tiles::Items fixed_;
};

}  // namespace exemplars::kmedoids
