// The gains and extras of swap_table.h, kept up to date client by client. Extras are stored only
// where a group of candidates is near a slot's clients.
#pragma once

#include "algorithms/kmedoids/solution.h"

namespace exemplars::kmedoids {

class SwapSums {
 public:
  explicit SwapSums(const Solution& solution);

  // Takes in a client's present costs, and sets the flags of the groups whose sums that changes.
  // Returns the links visited.
  Index updateClient(const Solution& solution, Index client, std::span<std::uint16_t> isGroupDirty);

  // Calls visit(slot, extras) for each slot that is near the group, and returns the gains.
  template <class Visit>
  CostVector visitGroup(Index group, const Visit& visit) const {
    for (const Cell& cell : cells_[group]) visit(cell.slot, extras_[cell.position]);
    return gains_[group];
  }

 private:
  // Where the extras of one slot and one group are.
  struct Cell {
    std::int32_t slot = -1;
    std::int32_t position = 0;
  };

  Cell* getCellCache(std::int32_t slot) { return &cellCache_[(slot & cacheMask_) * gains_.size()]; }
  Cell findCell(Index group, std::int32_t slot);

  std::vector<ClientCosts> accountedCosts_;  // Each client's costs that the sums now hold.
  std::vector<CostVector> gains_, extras_;
  std::vector<std::vector<Cell>> cells_;  // For each group.
  // For each value of a slot's low bits and each group, the cell that was last used.
  Index cacheMask_;
  std::vector<Cell> cellCache_;
};

// The same sums for one group, from its links alone. That takes no memory between calls, and any
// number of threads can do it at once.
struct GroupSums {
  GroupSums(const Solution& solution, Index group);

  CostVector gains{};
  std::vector<std::int32_t> slots;
  std::vector<CostVector> extras;  // For each of `slots`.
  Index linkCount = 0;
};

}  // namespace exemplars::kmedoids
