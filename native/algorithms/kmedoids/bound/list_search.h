// Primal heuristics on neighbour lists, which turn the relaxation's sites into good solutions.
#pragma once

#include "algorithms/kmedoids/bound/neighbour_lists.h"

namespace exemplars::kmedoids {

// Eager swaps, as in FasterPAM. Losses count an omitted pair at the client's cap.
class ListSearch {
 public:
  ListSearch(Context& context, const NeighbourLists& lists, const Items& fixedSites);

  // Starts from `sites`, and ends where no swap with one of `candidates` improves.
  SiteSolution descend(const Items& sites, const Items& candidates);

  // Pairs visited so far.
  double work() const { return work_; }

 private:
  struct OpenSite {
    double cost;
    Index slot;
  };
  // The slot is k for a client whose cost is its cap.
  struct NearestCosts {
    double first, second;
    Index slot;
  };

  void openSite(Index slot);
  void closeSite(Index slot);
  void updateClient(Index client);
  void findCheapestRemoval();
  bool trySwap(Index candidate, double minProfit);
  SiteSolution getSolution() const;

  Context& context_;
  const NeighbourLists& lists_;
  std::vector<bool> isFixed_, isOpen_;
  Items sites_;
  std::vector<std::vector<OpenSite>> openSites_;  // For each client, those within its cap.
  std::vector<NearestCosts> nearest_;
  std::vector<double> removalCosts_, refunds_;  // For each slot.
  Items refundedSlots_;
  Index cheapestSlot_ = -1;
  double work_ = 0;
};

// Partition crossover (Whitley, Hains and Howe, 2009). The sites in only one of two solutions form
// components that share no client. Returns `base` with those components of `other` that lower its
// loss and keep its size, or nothing if there are none.
std::optional<Items> recombine(const SiteSolution& base, const SiteSolution& other,
                               Index siteCount);

}  // namespace exemplars::kmedoids
