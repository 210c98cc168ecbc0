// The search for archetypoids on a working set: fits in which each archetype is one row.
#pragma once

#include "algorithms/archetypes/descent.h"
#include "core/random.h"

namespace exemplars::archetypes {

// Replaces one archetypoid at a time while the RSS decreases, as PAM does for medoids. Rows are
// tried in the order of a few cheap scores, and most are rejected after a few projections.
class SwapSearch {
 public:
  SwapSearch(Context& context, Loss& loss, Index maxSwaps, Random& random)
      : context_(context), loss_(loss), maxSwaps_(maxSwaps), random_(random) {}

  // Tries `candidateCount` rows for each archetypoid in a round. `iterations` counts the swaps.
  Solution descend(Fit fit, Index candidateCount);

  // Iterated local search: descends from random changes to the best fit, and then tries more rows.
  // `budget` is in projections of one row. `effort` scales it, and the number of changes.
  Solution search(Fit fit, double budget, Index effort = 1);

 private:
  Fit perturb(const Solution& solution);

  Context& context_;
  Loss& loss_;
  const WorkingSet& set_ = loss_.set();
  const Index maxSwaps_;
  Random& random_;
  double projectionCount_ = 0;
};

// The time of a projection, in units of that of a narrow row on a few archetypes.
inline double getProjectionCost(Index k, Index columns) { return 1 + k * (k + columns) / 400.0; }

}  // namespace exemplars::archetypes
