// The effort and heuristics of the capacitated search. Work counts costs read, about 1 ns each.
#pragma once

#include "core/fields.h"
#include "core/types.h"

namespace exemplars::kmedoids::capacitated {

struct CapacityTuning {
  // A search holds this many costs, or else the fewest sites: so many in all, and for each slot.
  Index maxPoolCosts = 1 << 18, minPoolSize = 64, poolSizePerSlot = 4;
  // A search of the whole problem ends after this many fruitless moves for each slot, or this work:
  // in all, and for each client and slot.
  Index failuresPerSlot = 40;
  double maxWholeWork = 3e8, workPerClientSlot = 1000;
  // A worse solution is accepted on this scale, as a share of one cluster's loss.
  double acceptanceTemperature = 0.05;
  // The penalties of an assignment are adjusted this many times.
  Index penaltyRounds = 12;
  // With more slots, the search of the whole problem compares only fractional assignments.
  Index maxRoundedSlots = 24;
  // Those leave each site this share of the demands' mean deviation, which whole clients waste.
  double reserveShare = 0.4;
  // Then regions of about this many neighbouring clusters are searched apart, in sweeps.
  Index regionSlots = 10, regionFailuresPerSlot = 4, maxSweeps = 12;
  double maxSweepWork = 2e8;
  // Branching ends after this work: for a gap above 0 with no time limit, and for a first solution.
  double maxBoundWork = 2e10, maxFeasibilityWork = 1e9;
  // Branching looks for a first solution only up to this many clients × candidates.
  Index maxFeasibilityCosts = 1 << 22;
  // Up to this many, it also runs without maxGap, for this much work.
  double maxSmallCosts = 900, maxSmallWork = 2e7;

  EXEMPLARS_FIELDS(maxPoolCosts, minPoolSize, poolSizePerSlot, failuresPerSlot, maxWholeWork,
                   workPerClientSlot, acceptanceTemperature, penaltyRounds, maxRoundedSlots,
                   reserveShare, regionSlots, regionFailuresPerSlot, maxSweeps, maxSweepWork,
                   maxBoundWork, maxFeasibilityWork, maxFeasibilityCosts, maxSmallCosts,
                   maxSmallWork)
};

}  // namespace exemplars::kmedoids::capacitated
