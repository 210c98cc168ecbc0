// Archetypal analysis (Cutler and Breiman, 1994): minimize
//
//   RSS = Σ_i w_i·|x_i - a_i·Z|²,  Z = B·X,  with the rows of A and B on the simplex.
//
// Small data is solved on all rows. Otherwise a coreset gives the start, the search runs on samples
// drawn by residual, and a few passes over all rows refine its result: each pass calibrates a
// sample, on which the steps are taken.
#pragma once

#include "algorithms/archetypes/sampler.h"
#include "algorithms/archetypes/search.h"

namespace exemplars::archetypes {

// Every Solution that it returns has the RSS and shares of all rows.
class Solver : Problem {
 public:
  // A restart draws its seeds at random, and makes the full search on any data.
  Solver(const Problem& problem, const Stopping& stopping, Random random, bool isRestart)
      : Problem(problem), stopping_(stopping), isRestart_(isRestart), random_(random) {}

  Solution solveFromSeeds(Index k);

  // Starts from the projections of `targets` on the data's hull, and does not search.
  Solution solveFromPoints(const Matrix<double>& targets);

  // Adds one archetype. The RSS never exceeds that of `smaller`.
  Solution solveFromSmaller(const Solution& smaller);

 private:
  WorkingSet drawInitialSet(Index k, const Fit& fit);
  Solution solve(const WorkingSet& initialSet, Fit fit);
  Solution searchInStages(Solution start);
  double getEffort(const Solution& start) const;
  SearchBudget getBudget(const Solution& start, Index rows, double trialsPerArchetype,
                         double seconds) const;
  Solution refine(Solution current);

  const Stopping stopping_;
  const bool isRestart_;
  Random random_;
};

}  // namespace exemplars::archetypes
