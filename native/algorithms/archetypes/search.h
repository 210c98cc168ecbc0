// Global search on a working set: greedy seeding, then basin hopping (Wales and Doye, 1997).
#pragma once

#include "algorithms/archetypes/descent.h"
#include "core/random.h"

namespace exemplars::archetypes {

enum class Seeding {
  kFurthest,  // The row furthest from the current hull, which is a vertex of the data's hull.
  kRandom,    // A row drawn in proportion to its squared residual (Mair and Sjölund's AA++).
};

// Adds archetypes until there are k.
void seedArchetypes(Context& context, Loss& loss, Fit& fit, Index k, Seeding seeding,
                    Random& random);

struct SearchBudget {
  Index maxTrialsWithoutGain = 0, maxTrials = 0, maxOptima = 1;
};

enum class SearchOutcome {
  kImproved,     // A trial was significantly better than the best start.
  kSingleBasin,  // Nearly every trial returned to the start.
  kUnchanged,
};

// Descends from each of `optima` and searches from the best. Replaces them by the best few distinct
// local optima, best first, because a sample cannot rank those that are close.
SearchOutcome searchOptima(Context& context, const WorkingSet& set, std::vector<Solution>& optima,
                           const SearchBudget& budget, Random& random);

}  // namespace exemplars::archetypes
