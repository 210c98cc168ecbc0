// The Lagrangian relaxation of "each client goes to exactly one site". With a multiplier λ(j) for
// each client, a site's saving is the most Σ (λ(j) − cost) over clients that fit its capacity: a
// knapsack problem. For any λ, loss ≥ Σ λ(j) − (the sum of the k largest savings).
#pragma once

#include "algorithms/kmedoids/capacitated/instance.h"
#include "algorithms/kmedoids/capacitated/knapsack.h"

namespace exemplars::kmedoids::capacitated {

enum class SiteState : std::uint8_t { kFree, kOpen, kClosed };

// Forces a client to an open site, or forbids that.
struct PairDecision {
  std::int32_t client, site;
  bool isForced;
};

class KnapsackRelaxation {
 public:
  // Its memory for each pair of a client and a site, with the instance's.
  static constexpr double kBytesPerPair = 16;

  KnapsackRelaxation(Context& context, const Instance& instance, Index k);

  // Returns false if these decisions plainly leave no solution.
  bool applyDecisions(const std::vector<SiteState>& states, const std::vector<PairDecision>& pairs);
  // Whether the decisions leave this client free to choose this site.
  bool isAllowed(Index client, Index site) const;

  // Returns the bound, less an allowance for rounding errors.
  double evaluate(const std::vector<double>& multipliers);

  // The rest describes the last evaluation.
  const std::vector<double>& subgradient() const { return subgradient_; }
  const Items& selectedSites() const { return selected_; }
  // For a selected site, its clients other than the forced ones, with their shares.
  const std::vector<KnapsackItem>& getItems(Index site) const { return items_[site]; }
  // How much the bound would rise at least, if a free site were selected or deselected.
  double getFlipCost(Index site) const;
  // The relaxed solution, if it serves each client once.
  std::optional<Allocation> findAllocation() const;

  double work = 0;

 private:
  void collectItems(const std::vector<double>& multipliers);
  void solveSite(Index site);
  void selectSites();

  Context& context_;
  const Instance& instance_;
  Index k_;
  std::vector<std::int32_t> siteOrder_;  // For each client, the sites by ascending cost.
  std::vector<bool> isForbidden_;        // Client × site.
  std::vector<PairDecision> pairs_;
  std::vector<SiteState> states_;
  std::vector<std::int32_t> forcedSites_;  // For each client, or -1.
  std::vector<double> rooms_;              // What the forced clients leave of each capacity.
  double forcedLoss_ = 0;
  std::vector<std::vector<KnapsackItem>> items_;
  // A saving is an upper bound, from the threshold of the site's last knapsack, until it is solved.
  std::vector<double> savings_, thresholds_, subgradient_;
  std::vector<bool> isSolved_, isSelected_;
  Items selected_;
  double minSelectedSaving_ = 0, maxUnselectedSaving_ = 0;  // Among the free sites.
};

}  // namespace exemplars::kmedoids::capacitated
