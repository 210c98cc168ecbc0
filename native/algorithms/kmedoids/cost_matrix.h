// One p-median problem in memory: what it costs to serve each client from each candidate.
//
// A cost is weight × distance as a whole number, so sums are exact and can be updated for ever
// without drift. Each client's costs are cut off at a cap, and a group of candidates that all lie
// beyond it is not stored. Cutting can only lower a solution's loss, so a solution with no client
// at its cap that no swap improves here is not improved by any swap of the uncut problem either.
//
// A large matrix is split into shards of consecutive clients, which the search updates in parallel.
#pragma once

#include <span>

#include "algorithms/kmedoids/cost_vector.h"
#include "spaces/landmarks.h"

namespace exemplars::kmedoids {

// The caps of all clients add up to less than this, which leaves room for sums and penalties.
inline constexpr Cost kCostLimit = 1 << 30;

// The costs between one client and one group of candidates.
struct Link {
  const CostVector* costs;
  std::int32_t other;  // The group in a client's list, and the client in a group's list.
  Cost minCost;
};

// Items to be served. Distances count up to an item's reach.
struct Clients {
  Items items;
  std::vector<double> weights;
  std::vector<float> reach;
};

class CostMatrix {
 public:
  // Solutions with a loss above `lossBound` need not be told apart. The costs in the tiles that
  // `pruner` omits are the caps. From `minShardedLinks` links on, there is more than one shard.
  CostMatrix(Context& context, const TileSource& distances, const TilePruner& pruner,
             Items candidates, const Clients& clients, double lossBound, Index minShardedLinks);

  Index clients() const { return std::ssize(caps_); }
  Index candidates() const { return std::ssize(items_); }
  Index groups() const { return ceilDiv(candidates(), kGroupSize); }
  Index shardCount() const { return std::ssize(shards_); }
  Index linkCount() const { return linkCount_; }
  // The links of this many groups of the mean size.
  Index estimateLinks(Index groupCount) const { return groupCount * linkCount_ / groups(); }

  Index item(Index candidate) const { return items_[candidate]; }
  Cost cap(Index client) const { return caps_[client]; }
  // Cheapest first.
  std::span<const Link> getClientLinks(Index client) const { return byClient_[client]; }
  std::span<const Link> getGroupLinks(Index shard, Index group) const {
    const Shard& part = shards_[shard];
    return {part.links.data() + part.starts[group], part.links.data() + part.starts[group + 1]};
  }
  // The first client of a shard, and its number of clients.
  std::pair<std::int32_t, std::int32_t> getClientRange(Index shard) const {
    return {shards_[shard].firstClient, shards_[shard].clientCount};
  }

  // Calls body(task) for each task: in parallel if there are shards, and if the tasks visit enough
  // links to outweigh waking a thread. `linkCount` is an estimate.
  template <class Body>
  void forEachTask(Context& context, Index taskCount, Index linkCount, const Body& body) const {
    if (shardCount() > 1 && linkCount >= minParallelLinks_) {
      return context.parallelFor(taskCount, [&](Index task, int) { body(task); });
    }
    for (Index task = 0; task < taskCount; ++task) body(task);
  }

 private:
  struct StripBuilder;
  struct Strip {
    std::vector<CostVector> costs;
    std::vector<Link> links;
  };
  struct Shard {
    std::int32_t firstClient = 0, clientCount = 0;
    std::vector<Link> links{};    // Sorted by group.
    std::vector<Index> starts{};  // For each group, its first link; then the number of links.
  };

  std::vector<float> computeCaps(const Clients& clients, double lossBound);
  void store(Index strip, const StripBuilder& builder);
  void splitIntoShards(Index count);
  void indexByGroup(Context& context, Shard& shard) const;

  Items items_;
  std::vector<Cost> caps_;
  std::vector<Strip> strips_;
  std::vector<std::span<const Link>> byClient_;
  std::vector<Shard> shards_;
  Index linkCount_ = 0, minParallelLinks_;
};

}  // namespace exemplars::kmedoids
