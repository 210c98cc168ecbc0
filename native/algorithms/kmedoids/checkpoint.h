// How a search hands over its best medoids so far, in case a deadline ends it.
#pragma once

#include <functional>

#include "core/deadline.h"
#include "spaces/tiles.h"

namespace exemplars::kmedoids {

// Takes k distinct candidates, the fixed ones among them. The last call counts. Not thread-safe.
using CheckpointSaver = std::function<void(const tiles::Items& medoids)>;

inline void ignoreCheckpoint(const tiles::Items&) {}

// Returns search(). If a deadline ends that, saves getMedoids() first.
template <class GetMedoids, class Search>
auto runWithCheckpoint(const CheckpointSaver& saveCheckpoint, const GetMedoids& getMedoids,
                       const Search& search) {
  try {
    return search();
  } catch (const DeadlineExceeded&) {
    saveCheckpoint(getMedoids());
    throw;
  }
}

}  // namespace exemplars::kmedoids
