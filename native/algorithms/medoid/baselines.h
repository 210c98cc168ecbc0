// Brute force, and two inexact methods that estimate each energy from l random anchors.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "spaces/space.h"

namespace exemplars {

// Computes the distance row of every candidate, in parallel.
void searchBruteForce(Context& context, const Space& space, std::span<const Candidate> candidates,
                      Ranking& ranking);

// RAND (Eppstein and Wang, 2004): l = ln N / ε², and the lowest estimates are returned.
void searchRand(Context& context, const Space& space, const Query& query, Ranking& ranking);

// TOPRANK (Okamoto, Chen and Li, 2008): l = N^(2/3)·(ln N)^(1/3), then the distance row of every
// item whose estimate is within 2·Δ·√(ln N / l) of the lowest ones, where Δ bounds the diameter.
void searchToprank(Context& context, const Space& space, const Query& query, Ranking& ranking);

}  // namespace exemplars
