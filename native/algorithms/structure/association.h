// Permutation tests of whether categories or tokens occur together. Independent ones also form
// groups with gaps between them, but those groups share nothing else.
//
// The statistic is the variance of the doubly centred distances. For a sum over columns, shuffling
// removes from it just the distance covariances between columns (Székely, Rizzo and Bakirov, 2007).
#pragma once

#include "algorithms/structure/mixed_sample.h"
#include "spaces/items/jaccard_space.h"

namespace exemplars::structure {

// Shuffles each category on its own, and with `shufflesDiscrete` each discrete number too.
bool hasAssociatedColumns(Context& context, const MixedSample& sample, bool shufflesDiscrete,
                          Random& random);

// Exchanges tokens between the sets, and keeps each set's size and each token's frequency.
bool hasAssociatedTokens(Context& context, const SetSpace& space, Random& random);

}  // namespace exemplars::structure
