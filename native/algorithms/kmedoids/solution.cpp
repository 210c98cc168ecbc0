#include "algorithms/kmedoids/solution.h"

#include <bit>

namespace exemplars::kmedoids {

Solution::Solution(Context& context, const CostMatrix& costs, Medoids medoids,
                   std::int32_t fixedCount)
    : context_(&context),
      costs_(&costs),
      medoids_(std::move(medoids)),
      fixedCount_(fixedCount),
      slotOf_(costs.candidates(), -1),
      medoidLanes_(costs.groups()),
      clientCosts_(costs.clients(), ClientCosts{0, 0, 0, k(), k()}),
      updatedAtSwap_(costs.clients()) {
  for (std::int32_t slot = 0; slot < k(); ++slot) setSlot(medoids_[slot], slot);
  for (Index shard = 0; shard < costs.shardCount(); ++shard) {
    const auto [first, count] = costs.getClientRange(shard);
    shards_.push_back({first, SparseSet(count), std::vector<Cost>(k() + 1)});
  }
  forEachShard(costs.linkCount(), [&](Index shard) {
    const auto [first, count] = costs.getClientRange(shard);
    Index visitedLinks = 0;
    for (std::int32_t client = first; client < first + count; ++client) {
      context.throwIfCancelled();
      setClientCosts(shards_[shard], client, computeClientCosts(client, visitedLinks));
    }
    return visitedLinks;
  });
}

void Solution::computeRemovals(std::vector<Cost>& removals) const {
  removals.assign(k(), 0);
  for (const Shard& shard : shards_) {
    Array<Cost>::Map(removals.data(), k()) += Array<Cost>::Map(shard.removals.data(), k());
  }
  std::fill_n(removals.begin(), fixedCount_, kCostLimit);
}

void Solution::computeProfits(std::span<Swap> swaps) {
  forEachShard(costs_->estimateLinks(std::ssize(swaps)), [&](Index index) {
    Shard& shard = shards_[index];
    shard.profits.clear();
    Index visitedLinks = 0;
    for (const Swap swap : swaps) {
      context_->throwIfCancelled();
      const auto links = costs_->getGroupLinks(index, swap.candidate / kGroupSize);
      const int lane = swap.candidate % kGroupSize;
      Cost profit = -shard.removals[swap.slot];
      for (const Link& link : links) {
        const ClientCosts& clientCosts = clientCosts_[link.other];
        const Cost currentCost =
            clientCosts.nearestSlot == swap.slot ? clientCosts.second : clientCosts.nearest;
        if (link.minCost < currentCost) profit += std::max(currentCost - (*link.costs)[lane], 0);
      }
      shard.profits.push_back(profit);
      visitedLinks += std::ssize(links);
    }
    return visitedLinks;
  });
  for (std::size_t i = 0; i < swaps.size(); ++i) {
    swaps[i].profit = 0;
    for (const Shard& shard : shards_) swaps[i].profit += shard.profits[i];
  }
}

// A client whose costs are computed anew sees all the swaps at once. The later ones then offer it
// medoids that it already has, which changes nothing.
void Solution::apply(std::span<const Swap> swaps) {
  removed_.clear();
  for (const Swap swap : swaps) {
    removed_.push_back(std::exchange(medoids_[swap.slot], swap.candidate));
    setSlot(removed_.back(), -1);
    setSlot(swap.candidate, swap.slot);
  }
  forEachShard(costs_->estimateLinks(2 * std::ssize(swaps)), [&](Index shard) {
    Index visitedLinks = 0;
    for (Index i = 0; i < std::ssize(swaps); ++i) {
      context_->throwIfCancelled();
      visitedLinks += applyToShard(shard, swaps[i], removed_[i], swaps_ + i + 1);
    }
    return visitedLinks;
  });
  swaps_ += std::ssize(swaps);
}

// Returns the links visited.
Index Solution::applyToShard(Index shard, Swap swap, std::int32_t removed, Index swapNumber) {
  const auto newLinks = costs_->getGroupLinks(shard, swap.candidate / kGroupSize);
  for (const Link& link : newLinks) {
    ClientCosts clientCosts = clientCosts_[link.other];
    if (link.minCost >= clientCosts.thirdBound) continue;
    const Cost cost = (*link.costs)[swap.candidate % kGroupSize];
    if (cost >= clientCosts.thirdBound) continue;
    // Most swaps move a medoid a little, and it stays one of its clients' two nearest.
    if (clientCosts.nearestSlot == swap.slot) {
      clientCosts.nearest = clientCosts.second;
      clientCosts.nearestSlot = std::exchange(clientCosts.secondSlot, swap.slot);
    }
    if (clientCosts.secondSlot == swap.slot) clientCosts.second = clientCosts.thirdBound;
    clientCosts.offer(cost, swap.slot);
    updatedAtSwap_[link.other] = swapNumber;
    setClientCosts(shards_[shard], link.other, clientCosts);
  }
  const auto oldLinks = costs_->getGroupLinks(shard, removed / kGroupSize);
  Index visitedLinks = std::ssize(oldLinks) + std::ssize(newLinks);
  for (const Link& link : oldLinks) {
    const ClientCosts& clientCosts = clientCosts_[link.other];
    const bool isAffected =
        clientCosts.nearestSlot == swap.slot || clientCosts.secondSlot == swap.slot;
    if (isAffected & (updatedAtSwap_[link.other] != swapNumber))
      setClientCosts(shards_[shard], link.other, computeClientCosts(link.other, visitedLinks));
  }
  return visitedLinks;
}

void Solution::moveTo(const Medoids& medoids) {
  std::vector<std::uint8_t> isKept(k());
  for (const std::int32_t candidate : medoids) {
    if (isMedoid(candidate)) isKept[slotOf_[candidate]] = 1;
  }
  std::vector<Swap> swaps;
  std::int32_t slot = 0;
  for (const std::int32_t candidate : medoids) {
    if (isMedoid(candidate)) continue;
    while (isKept[slot]) ++slot;
    swaps.push_back({candidate, slot++});
  }
  apply(swaps);
  work += k();
}

void Solution::setSlot(Index candidate, std::int32_t slot) {
  slotOf_[candidate] = slot;
  medoidLanes_[candidate / kGroupSize] ^= 1 << candidate % kGroupSize;
}

ClientCosts Solution::computeClientCosts(Index client, Index& visitedLinks) const {
  const Cost cap = costs_->cap(client);
  ClientCosts clientCosts{cap, cap, cap, k(), k()};
  const auto links = costs_->getClientLinks(client);
  for (const Link& link : links) {
    if (link.minCost >= clientCosts.thirdBound) break;
    ++visitedLinks;
    for (unsigned lanes = medoidLanes_[link.other]; lanes; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      clientCosts.offer((*link.costs)[lane], slotOf_[link.other * kGroupSize + lane]);
    }
  }
  return clientCosts;
}

inline void Solution::setClientCosts(Shard& shard, std::int32_t client,
                                     const ClientCosts& clientCosts) {
  const ClientCosts before = std::exchange(clientCosts_[client], clientCosts);
  shard.lossChange += clientCosts.nearest - before.nearest;
  shard.removals[before.nearestSlot] -= before.second - before.nearest;
  shard.removals[clientCosts.nearestSlot] += clientCosts.second - clientCosts.nearest;
  shard.changed.add(client - shard.firstClient);
}

}  // namespace exemplars::kmedoids
