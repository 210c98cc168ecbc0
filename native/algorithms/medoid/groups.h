// The medoids of groups of items that share a label.
#pragma once

#include "algorithms/medoid/medoid.h"

namespace exemplars {

struct Groups {
  std::span<const std::int32_t> labels;  // For each item. No group may be empty.
  Index count;
  // For each group in turn, the index among all items and the energy of its best min(top, size).
  std::span<double> output;
};

// Both return the largest group's diagnostics.
Diagnostics findGroupMedoids(Context& context, const Points& rows, Metric metric,
                             const Groups& groups, const Query& query);
Diagnostics findGroupMedoids(Context& context, const Space& space, const Groups& groups,
                             const Query& query);

inline double estimateGroupSeconds(const Points& rows) {
  return 1e-9 * rows.rows * (rows.columns + 20);
}

}  // namespace exemplars
