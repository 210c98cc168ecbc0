// A fit on many rows, in memory or not: swaps on a coreset determine the clusters, and a few
// passes then find better medoids for them among all rows.
#pragma once

#include "algorithms/kmedoids/coreset.h"

namespace exemplars::kmedoids {

bool needsCoreset(const Dataset& data, Index k, const Tuning& tuning);

Fit fitByCoreset(const CoresetTask& task, const Items& init);

}  // namespace exemplars::kmedoids
