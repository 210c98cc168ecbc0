// The random choices that a fit starts from.
#pragma once

#include "algorithms/kmedoids/cost_matrix.h"
#include "algorithms/kmedoids/problem.h"

namespace exemplars::kmedoids {

// Draws medoids in growing batches until there are k, each candidate by its share of the loss so
// far (Arthur and Vassilvitskii, 2007; Bahmani et al., 2012).
void addSeeds(const Problem& problem, Assignment& assignment, Index k, Random& random);

// Walks along `masses` and calls take(position, share) at one random place in each of `count` equal
// stretches. `share` is one over the expected number of times that the position is taken. In the
// embedding's order this spreads a sample far more evenly than independent draws would.
void drawSystematic(std::span<const double> masses, Index count, Random& random,
                    FunctionRef<void(Index position, double share)> take);

// Up to `count` distinct, sorted indices below `size`, one from each of `count` equal ranges.
Items drawStratified(Index size, Index count, Random& random);

// About `count` weighted clients that stand in for `items`. Small and costly clusters get more
// than their weight would give them.
Clients sampleClients(const Problem& problem, const Assignment& assignment, const Items& items,
                      Index count, Random& random);

}  // namespace exemplars::kmedoids
