// A choice of k candidates, with each client's nearest and second-nearest among them. These two
// give the exact profit of any swap (Whitaker, 1983; Schubert and Rousseeuw, 2021).
#pragma once

#include "algorithms/kmedoids/cost_matrix.h"

namespace exemplars::kmedoids {

// Puts `candidate` in the place of the medoid in `slot`.
struct Swap {
  std::int32_t candidate;
  std::int32_t slot;
  Cost profit = 0;
};

// Where no medoid is below the client's cap, the cost is the cap and the slot is k.
struct ClientCosts {
  Cost nearest, second;
  Cost thirdBound;  // No other medoid costs less.
  std::int32_t nearestSlot, secondSlot;

  void offer(Cost cost, std::int32_t slot) {
    thirdBound = std::min(thirdBound, std::max(second, cost));
    secondSlot = cost < nearest ? nearestSlot : cost < second ? slot : secondSlot;
    second = std::min(second, std::max(nearest, cost));
    nearestSlot = cost < nearest ? slot : nearestSlot;
    nearest = std::min(nearest, cost);
  }
};

// Numbers below a limit, each listed once.
class SparseSet {
 public:
  explicit SparseSet(Index limit) : isMember_(limit) {}

  void add(std::int32_t number) {
    if (!std::exchange(isMember_[number], 1)) list_.push_back(number);
  }

  Index size() const { return std::ssize(list_); }

  void clear() {
    std::ranges::fill(isMember_, 0);
    list_.clear();
  }

  // Calls visit(number) for each, and forgets them. Many are visited in order, which suits the
  // cache.
  template <class Visit>
  void drain(const Visit& visit) {
    if (list_.size() > isMember_.size() / 8) {
      list_.resize(list_.size() + 1);
      std::size_t count = 0;
      for (std::int32_t number = 0; number < std::ssize(isMember_); ++number) {
        list_[count] = number;
        count += isMember_[number];
      }
      list_.pop_back();
    }
    for (const std::int32_t number : list_) {
      isMember_[number] = 0;
      visit(number);
    }
    list_.clear();
  }

 private:
  std::vector<std::uint16_t> isMember_;  // Not bytes, whose stores may alias anything.
  std::vector<std::int32_t> list_;
};

class Solution {
 public:
  using Medoids = std::vector<std::int32_t>;

  // The first `fixedCount` slots keep their medoids.
  Solution(Context& context, const CostMatrix& costs, Medoids medoids, std::int32_t fixedCount = 0);

  const CostMatrix& costs() const { return *costs_; }
  const Medoids& medoids() const { return medoids_; }
  std::int32_t k() const { return static_cast<std::int32_t>(medoids_.size()); }
  std::int32_t fixedCount() const { return fixedCount_; }
  Cost loss() const { return loss_; }
  bool isMedoid(Index candidate) const { return slotOf_[candidate] >= 0; }
  const ClientCosts& clientCosts(Index client) const { return clientCosts_[client]; }

  // For each slot, how much the loss rises without its medoid. For a fixed one it is kCostLimit,
  // which is more than any swap gains.
  void computeRemovals(std::vector<Cost>& removals) const;

  // Sets each swap's `profit` to what it would gain alone.
  void computeProfits(std::span<Swap> swaps);
  // The swaps have distinct slots, and distinct candidates that are not medoids.
  void apply(std::span<const Swap> swaps);
  void apply(Swap swap) { apply({&swap, 1}); }
  void moveTo(const Medoids& medoids);

  // The clients of a shard, counted from its first, whose costs have changed since this set was
  // last drained.
  SparseSet& getChangedClients(Index shard) { return shards_[shard].changed; }

  // Calls body(shard) for each shard, and adds the numbers of links that they return to `work`.
  template <class Body>
  void forEachShard(Index estimatedLinks, const Body& body) {
    costs_->forEachTask(*context_, costs_->shardCount(), estimatedLinks,
                        [&](Index shard) { shards_[shard].work += body(shard); });
    for (Shard& shard : shards_) {
      work += std::exchange(shard.work, 0);
      loss_ += std::exchange(shard.lossChange, 0);
    }
  }

  // Links visited so far: a measure of time that is the same on every machine.
  Index work = 0;

 private:
  // The sums over one shard's clients. Each is written by one thread, so none shares a cache line.
  struct alignas(64) Shard {
    std::int32_t firstClient;
    SparseSet changed;
    std::vector<Cost> removals;
    std::vector<Cost> profits{};
    Cost lossChange = 0;
    Index work = 0;
  };

  void setSlot(Index candidate, std::int32_t slot);
  Index applyToShard(Index shard, Swap swap, std::int32_t removed, Index swapNumber);
  ClientCosts computeClientCosts(Index client, Index& visitedLinks) const;
  void setClientCosts(Shard& shard, std::int32_t client, const ClientCosts& clientCosts);

  Context* context_;
  const CostMatrix* costs_;
  Medoids medoids_, removed_;
  std::int32_t fixedCount_;
  std::vector<std::int32_t> slotOf_;
  std::vector<std::uint16_t> medoidLanes_;  // A bit mask for each group.
  std::vector<ClientCosts> clientCosts_;
  std::vector<Shard> shards_;
  Cost loss_ = 0;
  std::vector<Index> updatedAtSwap_;  // For each client, the last swap that it has taken in.
  Index swaps_ = 0;
};

}  // namespace exemplars::kmedoids
