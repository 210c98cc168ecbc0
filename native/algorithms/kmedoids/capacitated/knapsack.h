// The 0-1 knapsack problem, by depth-first search under Dantzig's bound (Horowitz and Sahni, 1974).
#pragma once

#include <span>

#include "core/types.h"

namespace exemplars::kmedoids::capacitated {

struct KnapsackItem {
  double profit, size;  // The profit is above 0.
  std::int32_t id;
  double share = 0;  // Output: how much of the item is taken.
};

struct KnapsackResult {
  double profit;     // Never below the optimum.
  double threshold;  // The profit for each unit of size of the first item that greed leaves out.
  Index work;
};

// Reorders the items. Where the search would be long, the result is the fractional optimum.
KnapsackResult solveKnapsack(std::span<KnapsackItem> items, double capacity);

}  // namespace exemplars::kmedoids::capacitated
