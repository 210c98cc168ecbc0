#pragma once

#include "algorithms/kmedoids/kmedoids.h"
#include "spaces/items/table_space.h"

namespace exemplars::kmedoids {

// Without candidates, a table's medoids are its default candidates or rows that the caller named.
inline Request applyDefaultCandidates(Context& context, const Space& space, Request request) {
  Items& candidates = request.settings.candidates;
  if (!candidates.empty()) return request;
  candidates = findDefaultCandidates(context, space, request.minK);
  if (candidates.empty()) return request;
  const Items& fixed = request.settings.constraints.fixed();
  candidates.insert(candidates.end(), fixed.begin(), fixed.end());
  if (!request.settings.isRefit)
    candidates.insert(candidates.end(), request.init.begin(), request.init.end());
  std::ranges::sort(candidates);
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  // Admitting emptier rows for a greater k would admit them for every k of the range.
  request.maxK = std::min(request.maxK, std::ssize(candidates));
  return request;
}

}  // namespace exemplars::kmedoids
