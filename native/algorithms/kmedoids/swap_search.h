// The default method. Like FasterPAM (Schubert and Rousseeuw, 2021) it swaps a medoid for another
// item while that lowers the loss, but it holds only the distances that can matter:
//
//   1. Search a small sample at length, to settle which regions get medoids.
//   2. In rounds, shortlist candidates and search with them on all clients.
//
// Where all candidates fit, there is no shortlist.
#pragma once

#include "algorithms/kmedoids/problem.h"

namespace exemplars::kmedoids {

struct SwapOptions {
  double minWork;             // On escaping local optima; see SearchBudget.
  Index maxFailures;          // Forced swaps that may fail in a row, for each medoid.
  double maxExhaustivePairs;  // Up to this many clients × candidates, there is no shortlist.
  double tolerance;  // Rounds end once a shortlist lowers the loss by less than this share.
  bool allowsRelaxation = false;  // See relaxed_search.h.
};

Fit fitBySwaps(const Problem& problem, Assignment start, const SwapOptions& options,
               Random& random);

}  // namespace exemplars::kmedoids
