// The Lagrangian relaxation of "each client is served once". With a multiplier λ(j) for each
// client, a site's saving is Σ max(λ(j) − cost(site, j), 0), and for any λ
//
//   loss ≥ Σ λ(j) − (the sum of the k largest savings).
//
// Rounds of the volume algorithm raise this on a core of promising sites, within a trust region.
// Between rounds all sites are priced, and only that gives a bound (Avella et al., 2012).
#pragma once

#include "algorithms/kmedoids/bound/incumbent.h"
#include "algorithms/kmedoids/bound/volume.h"

namespace exemplars::kmedoids {

// The solutions that hold all of `openSites`, and otherwise only `freeSites`.
struct Subproblem {
  Items openSites, freeSites;
  std::vector<double> multipliers;
  double bound = 0;
  Index depth = 0, id = 0;
};

class Relaxation {
 public:
  Relaxation(Context& context, NeighbourLists& lists, Incumbent& incumbent,
             const BoundTuning& tuning);

  // Raises the bound, fixes sites and improves the incumbent, until that stalls or work() reaches
  // `maxWork`. Returns the free site to branch on, or nothing if the subproblem is discarded. After
  // an exception, `subproblem.bound` is still valid for what has not been discarded.
  std::optional<Index> solve(Subproblem& subproblem, double maxWork);

  // Pairs visited so far: a measure of time that is the same on every machine.
  double work() const { return work_ + incumbent_.work(); }

 private:
  double priceSites(Subproblem& subproblem, const std::vector<double>& multipliers);
  void fixSites(Subproblem& subproblem, double value, double magnitude);
  bool tryDiscard(const Subproblem& subproblem);
  void selectCoreSites(const Subproblem& subproblem, const std::vector<double>& multipliers);
  void buildCore(const Subproblem& subproblem, const std::vector<double>& multipliers);
  void runRound(const Subproblem& subproblem, VolumeAlgorithm& volume, Index stepCount);
  double evaluateCore(Index openCount, const std::vector<double>& multipliers);
  void searchFromCore(const Subproblem& subproblem, bool isAveraged);
  bool raiseBindingCaps(const Subproblem& subproblem, const VolumeAlgorithm& volume);
  void computeSavings(Index siteCount, Index pairCount, FunctionRef<void(Index)> compute);

  Context& context_;
  NeighbourLists& lists_;
  Incumbent& incumbent_;
  const BoundTuning& tuning_;
  Index k_;
  Items rootSites_;  // Those that any subproblem may still open.
  // For each site: its saving when last priced, and the average of its being selected.
  std::vector<double> savings_, openShares_;
  std::vector<double> lowerLimits_, upperLimits_, stepScales_, subgradient_;

  // The open sites and then the best free ones, with the pairs inside the trust region.
  Items coreSites_, coreStarts_;
  Neighbours corePairs_;
  std::vector<double> coreSavings_;
  Items selected_;    // The k positions in coreSites_ that the last evaluation opened.
  double coreDepth_;  // The number of core sites that each client should have.
  Index searchCount_ = 0;
  double work_ = 0;
};

}  // namespace exemplars::kmedoids
