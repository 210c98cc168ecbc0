#pragma once

#include "core/random.h"

namespace exemplars {

// One random index from each of `size` equal parts of [0, count), in ascending order. All indices
// if `count` is at most `size`.
inline std::vector<Index> drawStratified(Index count, Index size, Random& random) {
  std::vector<Index> indices(std::min(count, size));
  const Index parts = indices.size();
  for (Index part = 0; part < parts; ++part) {
    const Index first = part * count / parts, end = (part + 1) * count / parts;
    indices[part] = first + random.below(end - first);
  }
  return indices;
}

}  // namespace exemplars
