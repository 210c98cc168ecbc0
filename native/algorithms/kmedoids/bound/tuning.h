// The thresholds of the lower bound. They are part of the family's Tuning.
#pragma once

#include "core/types.h"

namespace exemplars::kmedoids {

struct BoundTuning {
  // Each client keeps about this many sites, or more. With 0 it starts from the fewest.
  Index minNeighbourCount = 40;
  // The core holds at least this many sites more than k.
  Index minCoreSize = 50;
  // Above this many multipliers and sites in its queue (128 MB), branching goes depth first.
  Index maxQueuedValues = 1 << 24;
};

}  // namespace exemplars::kmedoids
