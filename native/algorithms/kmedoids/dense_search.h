// FasterPAM (Schubert and Rousseeuw, 2021) on a dense matrix of 16-bit costs. One sweep over the
// clients gives the best swap of a whole block of candidates. With a and b the costs of a client's
// two nearest medoids, and x that of the candidate:
//
//   profit(candidate, slot) = Σ (a − min(x, a))  −  Σ over the slot's clients (min(x, b) − min(x,
//   a))
#pragma once

#include <span>

#include "algorithms/kmedoids/constraints.h"
#include "core/context.h"
#include "core/random.h"

namespace exemplars::kmedoids {

// The cost of assigning each client to each candidate, in blocks of candidates.
class DenseCosts {
 public:
  using Cost = std::uint16_t;
  static constexpr Index kBlockSize = 32;
  static constexpr Cost kMaxCost = 0x7fff;
  // Sums of costs fit in 32 bits.
  static constexpr Index kMaxClients = 1 << 16;

  explicit DenseCosts(Index clientCount) : clientCount_(clientCount) {}

  // The new candidates' costs are not initialized. Each call starts a new block.
  void addCandidates(Context& context, std::span<const Index> items);

  Index clientCount() const { return clientCount_; }
  Index blockCount() const { return std::ssize(blocks_); }
  // The item in each column, or -1 in the unused end of a block.
  const std::vector<Index>& items() const { return items_; }
  // The kBlockSize costs of one client. Those of the next client follow.
  Cost* getCosts(Index block, Index client) const { return blocks_[block] + client * kBlockSize; }

 private:
  Index clientCount_;
  std::vector<Index> items_;
  std::vector<Array<Cost>> buffers_;
  std::vector<Cost*> blocks_;
};

class DenseSearch {
 public:
  using Cost = DenseCosts::Cost;

  // `columns` are the medoids' columns in `costs`, which may gain candidates between calls.
  DenseSearch(Context& context, const DenseCosts& costs, std::span<const Index> columns,
              const Constraints& constraints);

  const std::vector<Index>& columns() const { return columns_; }
  Index getSlot(Index client) const { return slots_[client]; }
  Cost getCost(Index client) const { return nearest_[client]; }
  std::int64_t computeLoss() const;

  // Swaps until no swap lowers the loss, or keeps it with a lower item. Returns the number of
  // sweeps.
  Index descend();
  // The noising method (Charon and Hudry, 1993): sweeps in which candidates have random bonuses
  // that shrink to nothing, and then a descent. The loss does not rise.
  Index anneal(Index sweepCount, double temperature, Random& random);
  // For the candidate with the highest gain in each cluster, the clients that it would take.
  std::vector<std::vector<Index>> findRivalClusters();

 private:
  static constexpr Index kBlockSize = DenseCosts::kBlockSize;
  using BlockSums = Eigen::Array<std::int32_t, kBlockSize, 1>;

  struct Swap {
    std::int32_t profit = 0;
    Index column = 0, slot = -1;
  };

  // Returns the first sum of the profit, and sets the second for each slot.
  BlockSums sumBlock(Index block, std::vector<BlockSums>& slotPenalties) const;
  void findSwaps(Index block, std::vector<BlockSums>& penalties, Swap* swaps) const;
  bool isImprovement(const Swap& swap) const;
  bool improveBatch(Index batch);
  std::int32_t getBonus(Index column) const { return bonuses_.empty() ? 0 : bonuses_[column]; }
  void loadColumn(Index column);
  std::int32_t computeProfit(Index slot) const;
  void apply(Index column, Index slot);
  void updateChunk(Index chunk);

  Context& context_;
  const DenseCosts& costs_;
  std::vector<Index> columns_, removableSlots_;
  Index k_, chunkCount_, batchSize_;
  std::vector<Cost> medoidCosts_;  // By chunk of clients, then by slot.
  std::vector<Cost> nearest_, second_, slots_, column_;
  std::vector<std::int32_t> bonuses_;  // While annealing, what each column adds to a profit.
  std::vector<std::vector<BlockSums>> penalties_;  // For each thread.
};

}  // namespace exemplars::kmedoids
