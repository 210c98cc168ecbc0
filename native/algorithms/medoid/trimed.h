// trimed (Newling and Fleuret, "A Sub-Quadratic Exact Medoid Algorithm", 2017). The distance row
// of i bounds every other energy by the triangle inequality:
//
//   E(j) ≥ |E(i) − dist(i, j)|
//
// Without symmetry, E(j) ≥ E(i) − dist(i, j) and E(j) ≥ dist(j, i) − E'(i), where E' is the mean
// distance into i. Without the triangle inequality, only the candidates' initial bounds prune.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "spaces/space.h"

namespace exemplars {

// The bound on E(j) from E(i), E'(i), dist(i, j) and dist(j, i). A duplicate of i gets no slack, so
// that the tie-break can prune it.
inline double computeTriangleBound(double energy, double inwardEnergy, double out, double in) {
  return std::max(energy - out, in - inwardEnergy) - (out > 0 ? kBoundSlack * (energy + in) : 0);
}

// As published: candidates in random order.
void searchTrimed(Context& context, const Space& space, const Query& query, Ranking& ranking);

// The lowest bound next, which takes fewer distance rows and can start from other bounds.
void searchBestFirst(Context& context, const Space& space, std::vector<Candidate> candidates,
                     Ranking& ranking);

// The same for at most `maxRowCount` distance rows. `candidates` keeps those that are not pruned.
void advanceBestFirst(Context& context, const Space& space, std::vector<Candidate>& candidates,
                      Index maxRowCount, Ranking& ranking);

// Every candidate, with a bound of 0.
std::vector<Candidate> createCandidates(Context& context, const Query& query, Index size);

}  // namespace exemplars
