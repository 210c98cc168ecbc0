// The best solution so far, and what a bound must reach to rule out a better one.
#pragma once

#include "algorithms/kmedoids/bound/list_search.h"

namespace exemplars::kmedoids {

// Unless costs are whole numbers, a solution within this share of the bound counts as optimal.
inline constexpr double kOptimalityTolerance = 1e-10;

class Incumbent {
 public:
  Incumbent(Context& context, const NeighbourLists& lists, SiteSolution solution,
            const Items& fixedSites, double maxGap);

  // Descends from `sites` by swaps with `candidates`, and keeps whatever improves.
  void searchFrom(const Items& sites, const Items& candidates);

  // Turns a computed bound into a valid one. `magnitude` is the sum of its terms' absolute values.
  double correctRounding(double bound, double magnitude) const;
  // Solutions whose loss is at least this may be discarded.
  double getCutoff() const { return loss() * (1 - targetGap_); }
  // Whether `bound` leaves room for no better solution, beyond rounding error.
  bool isProvenOptimal(double bound) const { return bound >= loss() * (1 - minGap_); }

  // Records that solutions whose losses are at least `bound` are no longer searched.
  void discard(double bound) { minDiscardedBound_ = std::min(minDiscardedBound_, bound); }
  // Evaluates one solution, and keeps it if it improves.
  void evaluateLeaf(const Items& sites);
  // A lower bound on the incumbent and on all that was discarded.
  double getDiscardedBound() const;

  const Items& sites() const { return best_.sites; }
  const std::vector<double>& costs() const { return best_.costs; }
  double loss() const { return best_.loss; }
  double work() const { return search_.work(); }

 private:
  void offer(SiteSolution solution);

  const NeighbourLists& lists_;
  ListSearch search_;
  SiteSolution best_;
  double relativeError_, minGap_, targetGap_;
  double minDiscardedBound_ = kInfinity;
};

}  // namespace exemplars::kmedoids
