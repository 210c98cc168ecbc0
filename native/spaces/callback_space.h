// Items that only the caller's `distance` function knows; TypeScript responds to their requests.
// The job blocks on those and has one thread, so these spaces are not thread-safe.
#pragma once

#include <memory>

#include "spaces/space.h"

namespace exemplars {

// With `isCached`, each pair is requested at most once if the matrix fits in memory. With
// `isMetric`, a pair is unordered.
std::unique_ptr<Space> createCallbackSpace(Index size, const double* weights, bool isMetric,
                                           bool isCached);

// For a search of each group, in ascending order of label. Small groups share one request.
std::unique_ptr<Space> createGroupedCallbackSpace(std::span<const std::int32_t> labels,
                                                  const double* weights, bool isMetric);

}  // namespace exemplars
