// k-medoids of many items that are all nearly equidistant, as sparse sets and unrelated strings
// are. No cost can be truncated there, so a dense matrix of 16-bit costs is faster to search than
// the lists of swap_search.h. It keeps the shortlist of every round.
#pragma once

#include "algorithms/kmedoids/problem.h"

namespace exemplars::kmedoids {

// Nothing if the problem is not of that kind. `random` is a copy, so that the caller can go on.
std::optional<Fit> fitByDenseTiles(const Problem& problem, const Settings& settings, Index k,
                                   const Items& init, Random random);

}  // namespace exemplars::kmedoids
