// The capacitated p-median problem: open k sites, and assign each client whole to one of them, so
// that no site's load exceeds its capacity and the total cost is least.
#pragma once

#include "spaces/space.h"
#include "spaces/tiles.h"

namespace exemplars::kmedoids::capacitated {

using tiles::Items;

// k sites, each in a slot, and the slot of each client.
struct Allocation {
  Items sites{};
  std::vector<std::int32_t> slots{};
  double loss = kInfinity;
  double overload = kInfinity;  // The total of the loads beyond the capacities.

  bool isBetterThan(const Allocation& other) const {
    return std::pair(overload, loss) < std::pair(other.overload, other.loss);
  }
};

// Some clients and sites, with all of their costs in memory. Both are numbered from 0.
struct Instance {
  Matrix<double> costs;  // Weight × distance, with a row for each client.
  std::vector<double> demands, capacities;
  std::vector<bool> isFixed;
  double totalDemand = 0;
  double penalty = kInfinity;  // The cost of an unreachable pair, above any feasible loss.

  Index clientCount() const { return costs.rows(); }
  Index siteCount() const { return costs.cols(); }

  // Whether the capacities of these sites add up to the total demand.
  bool canHoldDemand(const Items& sites) const;

  Allocation createAllocation(Items sites, std::vector<std::int32_t> slots) const;
};

// The whole problem, whose costs are computed on demand. Its vectors have an entry for each item.
struct Model {
  // `rawDemands` is empty for demands that equal the weights. `rawCapacities` has one entry for all
  // items, or one for each.
  Model(const Space& space, Items candidates, Items fixed, std::span<const double> rawDemands,
        std::span<const double> rawCapacities);

  Instance createInstance(Context& context, const Items& clientItems, const Items& siteItems) const;

  bool isFeasible(const Allocation& allocation) const {
    return allocation.overload == 0 && allocation.loss < penalty;
  }

  const Space& space;
  Items clients;            // The items that have a weight or a demand.
  Items candidates, fixed;  // Both sorted.
  std::vector<double> weights, demands;
  // What each site can take. With whole demands this is a multiple of their common divisor, and
  // otherwise it allows for the rounding of their sum.
  std::vector<double> capacities;
  double totalDemand = 0;
  double penalty = kInfinity;
};

// The position of each of `items` in `sorted`, which holds them all.
Items findSortedPositions(const Items& sorted, const Items& items);

}  // namespace exemplars::kmedoids::capacitated
