// Each site's clients whose costs are below their caps. Counting an omitted pair at the client's
// cap lowers every loss, so a lower bound on these lists is one on the whole problem.
#pragma once

#include "algorithms/kmedoids/bound/cost_source.h"
#include "algorithms/kmedoids/bound/tuning.h"

namespace exemplars::kmedoids {

// Open sites, with each client's nearest among them.
struct SiteSolution {
  Items sites;
  Items nearestSites;  // −1 for a client whose cost is its cap.
  std::vector<double> costs;
  double loss = 0;
};

// Whether a solution can be improved, and multiples of its loss stay finite.
inline bool isBoundable(double loss) { return loss > 0 && loss < 1e305; }

class NeighbourLists {
 public:
  // Throws ERR_OUT_OF_MEMORY unless lists of the usual length fit.
  static void reserveMemory(Context& context, Index clientCount, Index siteCount, Index k);

  // The lists are empty until load(). The caps derive from `sites`, whose exact costs are written
  // to `solution`.
  NeighbourLists(Context& context, const CostSource& source, const BoundTuning& tuning,
                 const Items& sites, Index candidateCount, SiteSolution& solution);

  // Reads the lists of these sites from the source, and empties the others.
  void load(const Items& sites);
  // Takes effect at the next load(), before which the lists are invalid.
  void raiseCap(Index client);
  bool canRaiseCap(Index client) const { return caps_[client] < maxCaps_[client]; }

  // From the source, so caps do not apply, except those that are at their maximum.
  SiteSolution evaluateExactly(const Items& sites) const;

  const Neighbours& operator[](Index site) const { return lists_[site]; }
  Index clientCount() const { return source_.clientCount(); }
  Index siteCount() const { return source_.siteCount(); }
  const std::vector<double>& caps() const { return caps_; }
  // For each client, the range of costs over which its multiplier is expected to vary.
  const std::vector<double>& spreads() const { return spreads_; }
  // A power of two that divides every cost and cap, or 0 if that would be negligible.
  double granularity() const { return granularity_; }

 private:
  void visitSites(const Items& sites, std::span<const double> limits,
                  FunctionRef<void(Index site, const Neighbours&)> visit) const;
  SiteSolution assignClients(const Items& sites, Matrix<double>& lowestCosts) const;
  double refineGranularity(double granularity, std::span<const double> costs) const;
  void setCap(Index client, double cap);

  Context& context_;
  const CostSource& source_;
  std::vector<Neighbours> lists_;
  std::vector<double> caps_, maxCaps_, spreads_;
  double granularity_ = 0, minGranularity_ = 0;
};

}  // namespace exemplars::kmedoids
