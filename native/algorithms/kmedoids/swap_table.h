// The profit of every swap at once, kept up to date by revisiting only the clients that a swap
// affects (Resende and Werneck, "A fast swap-based local search procedure for location problems",
// 2007). With a and b the costs of a client's two nearest medoids, and x that of the candidate:
//
//   profit(candidate, slot) = gain(candidate) − removal(slot) + extra(candidate, slot)
//   gain   = Σ max(a − x, 0)          over all clients
//   extra = Σ max(b − max(x, a), 0)  over the clients of the slot
//
// The table of a matrix with shards would be about as large as the matrix, and is not stored: the
// sums of each group are computed when it is searched, many groups at a time.
#pragma once

#include "algorithms/kmedoids/swap_sums.h"

namespace exemplars::kmedoids {

class SwapTable {
 public:
  SwapTable(Context& context, const Solution& solution);

  void update(Solution& solution);

  // Selects the groups that changed since the last call, or all if markAllGroupsDirty() came
  // between. Returns the number of batches in which to search them.
  Index selectGroups();
  // Improving swaps with one batch of those groups, best first, that leave the slot `pinned` alone.
  std::vector<Swap>& proposeSwaps(Solution& solution, Index batch, std::int32_t pinned);
  void markAllGroupsDirty();

  // Proposals then treat each candidate as if it lowered the loss by its bonus. Empty for none.
  std::vector<CostVector>& noise() { return noise_; }
  Cost noiseAt(Index candidate) const {
    return noise_.empty() ? 0 : noise_[candidate / kGroupSize][candidate % kGroupSize];
  }

  // For each slot that has one, the swap to the lowest item that leaves the loss as it is.
  std::vector<Swap> findTies(const Solution& solution) const;

  Cost computeGain(const Solution& solution, Index candidate) const;

  // The best swap that brings this candidate in. It replaces `slot` unless a nearby one is better.
  Swap findBestSwap(const Solution& solution, std::int32_t candidate,
                    std::span<const Cost> removals, std::int32_t slot) const;

 private:
  template <class Visit>
  CostVector visitGroup(const Solution& solution, Index group, Index& work,
                        const Visit& visit) const;
  Swap findBestOfGroup(const Solution& solution, std::int32_t group, std::int32_t cheapestSlot,
                       Index& work);
  void spreadRemovals(std::int32_t cheapestSlot);

  Context* context_;
  std::optional<SwapSums> sums_;  // Absent for a matrix with shards.
  std::vector<CostVector> noise_;
  std::vector<std::uint16_t> isGroupDirty_;  // Not bytes, whose stores alias anything.
  Index batchCount_ = 1;
  std::vector<Cost> topGains_;
  std::vector<Cost> removals_;
  std::vector<std::int32_t> selectedGroups_;
  std::vector<Index> groupWork_;
  std::vector<Swap> proposals_;
};

}  // namespace exemplars::kmedoids
