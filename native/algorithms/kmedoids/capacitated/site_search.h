// Iterated local search on the sites of an instance. A step moves one site, and then alternates
// between assigning the clients and moving each site to the best one for its clients. The
// fractional loss rules out most sets of sites before their assignment is rounded.
#pragma once

#include <unordered_map>

#include "algorithms/kmedoids/capacitated/rounding.h"
#include "algorithms/kmedoids/capacitated/tuning.h"

namespace exemplars::kmedoids::capacitated {

class SiteSearch {
 public:
  // `start` needs only its sites, which can hold the demand. Its loss is infinite if it has no
  // assignment yet. It borrows the other arguments.
  SiteSearch(Context& context, const Instance& instance, Allocation start,
             const CapacityTuning& tuning, Random random);

  // Assigns the clients to these sites, with more effort for as long as a site is overloaded.
  void assignClients(const Items& sites);
  // Descends from these sites.
  void searchFrom(const Items& sites);
  // Ends after so many steps without a better solution, or once work() reaches the limit.
  void run(Index maxFailures, double maxWork);
  // As run(), but by the fractional loss alone. Only its last sites get whole clients.
  void runFractional(Index maxFailures, double maxWork);

  const Allocation& best() const { return best_; }
  // Keeps a solution from elsewhere if it is better.
  void offer(const Allocation& allocation);
  // For each slot, from the last assignment. The next one starts from these.
  std::vector<double>& prices() { return prices_; }
  double work() const { return work_ + fractional_.work + rounding_.work; }

 private:
  struct Visit {
    double fractionalLoss;
    int count = 0;
  };

  Allocation descend(Items sites, Allocation threshold);
  Allocation round(double fractionalLoss, const Allocation& threshold);
  bool recentre(Items& sites, const std::vector<std::int32_t>& slots);
  void moveSite(Items& sites, const Allocation& current);
  Index drawCostlyClient(const Allocation& current);
  Index drawSiteNear(Index client, const Items& sites);
  Allocation iterate(Allocation current, Index maxFailures);

  Context& context_;
  const Instance& instance_;
  const CapacityTuning& tuning_;
  Random random_;
  Index k_;
  Transportation fractional_;
  Rounding rounding_;
  Allocation best_;
  std::vector<double> prices_;
  std::unordered_map<std::uint64_t, Visit> visits_;  // By a hash of the sites.
  Matrix<double> clusterCosts_;                      // Slot × site.
  double reserve_ = 0;  // Of each capacity, for the clients that rounding will make whole.
  bool isFractional_ = false;
  double work_ = 0, maxWork_ = kInfinity;
};

}  // namespace exemplars::kmedoids::capacitated
