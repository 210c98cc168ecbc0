// Branch and bound on the knapsack relaxation (Ceselli and Righini, 2005, solve the same relaxation
// by column generation). It decides the sites first, and then pairs of a client and a site.
#pragma once

#include "algorithms/kmedoids/capacitated/site_search.h"
#include "core/diagnostics.h"

namespace exemplars::kmedoids::capacitated {

struct Proof {
  double lowerBound;
  TerminationReason terminationReason;
};

// `search` has the best solution, and is given any better one. Without a feasible solution the
// bound stops at the instance's penalty, which proves that there is none. Catches DeadlineExceeded.
Proof branchAndBound(Context& context, const Instance& instance, SiteSearch& search, double maxGap,
                     double maxWork);

}  // namespace exemplars::kmedoids::capacitated
