// Lower bounds for the p-median problem, by Lagrangian relaxation and branching.
#pragma once

#include "algorithms/kmedoids/bound/cost_source.h"
#include "algorithms/kmedoids/bound/tuning.h"
#include "core/diagnostics.h"

namespace exemplars::kmedoids {

struct BoundRequest {
  Items sites{};       // The first solution, whose size is k.
  Items candidates{};  // Empty for all sites.
  Items fixedSites{};  // Those of `sites` that must stay open.
  double maxGap = 0;
  // In pairs visited. The second limit applies only once the root is solved.
  double maxWork = kInfinity, maxBranchingWork = kInfinity;
  bool isRandomStart = false;  // If so, swaps improve `sites` first.
};

struct BoundResult {
  Items sites;  // Sorted, and no worse than the first solution.
  double loss = kInfinity, lowerBound = 0;
  TerminationReason terminationReason = TerminationReason::kTimeLimit;
};

// Catches DeadlineExceeded, and returns what it has proven by then.
BoundResult searchWithBound(Context& context, const CostSource& costs, BoundRequest request,
                            const BoundTuning& tuning);

}  // namespace exemplars::kmedoids
