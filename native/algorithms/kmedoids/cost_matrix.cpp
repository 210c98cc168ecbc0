#include "algorithms/kmedoids/cost_matrix.h"

#include <atomic>
#include <cmath>

namespace exemplars::kmedoids {
namespace {

// How many links there will be is not known in advance, so memory is asked for as they come.
constexpr Index kLinksPerReserve = 1 << 20;
constexpr double kBytesPerLink = sizeof(CostVector) + 2 * sizeof(Link);
// Room for this many links of each client is made at once.
constexpr Index kTypicalLinks = 24;
// More shards occupy more threads, but make the lists of links shorter.
constexpr Index kShardCount = 16;
// A loop runs in parallel if it visits this share of the smallest matrix with shards.
constexpr double kMinParallelShare = 1.0 / 64;

}  // namespace

// The links of a strip's clients, in the order of their tiles.
struct CostMatrix::StripBuilder {
  struct Entry {
    Cost minCost;
    std::int32_t target, group;
  };

  std::vector<CostVector> costs;
  std::vector<Entry> entries;

  // A client's costs are its distances times its factor, up to its cap.
  void add(const Tile& tile, const float* factors, const Cost* caps) {
    for (std::int32_t target = 0; target < tile.targets; ++target) {
      const Cost cap = caps[tile.firstTarget + target];
      const float factor = factors[tile.firstTarget + target];
      for (Index first = 0; first < tile.sources; first += kGroupSize) {
        const float* distance = tile.row(target) + first;
        const int filled = static_cast<int>(std::min<Index>(tile.sources - first, kGroupSize));
        const CostVector lanes = CostVector::of([&](int lane) {
          const float cost = distance[lane] * factor + 0.5F;
          const float bounded = ((lane < filled) & (cost < kCostLimit)) ? cost : kCostLimit;
          return std::min(static_cast<Cost>(bounded), cap);
        });
        const Cost minCost = lanes.reduceMin();
        if (minCost == cap) continue;
        costs.push_back(lanes);
        const auto group = static_cast<std::int32_t>((tile.firstSource + first) / kGroupSize);
        entries.push_back({minCost, target, group});
      }
    }
  }
};

CostMatrix::CostMatrix(Context& context, const TileSource& distances, const TilePruner& pruner,
                       Items candidates, const Clients& clients, double lossBound,
                       Index minShardedLinks)
    : items_(std::move(candidates)),
      caps_(clients.items.size()),
      strips_(ceilDiv(std::ssize(clients.items), kStripSize)),
      byClient_(caps_.size()),
      minParallelLinks_(static_cast<Index>(kMinParallelShare * minShardedLinks)) {
  const std::vector<float> factors = computeCaps(clients, lossBound);
  std::vector<StripBuilder> builders(strips_.size());
  const auto visit = [&](const Tile& tile) {
    StripBuilder& builder = builders[tile.strip()];
    builder.costs.reserve(kStripSize * std::min(groups(), kTypicalLinks));
    builder.entries.reserve(builder.costs.capacity());
    builder.add(tile, factors.data(), caps_.data());
  };
  std::atomic<Index> links = 0;
  const auto finish = [&](Index strip) {
    const Index count = std::ssize(builders[strip].entries), before = links.fetch_add(count);
    if (before / kLinksPerReserve < (before + count) / kLinksPerReserve) {
      context.reserveMemory((before + count + kLinksPerReserve) * kBytesPerLink,
                            "the costs of swaps");
    }
    store(strip, std::exchange(builders[strip], {}));
  };
  distances.sweep(context, {items_, clients.items, &pruner, false, finish}, visit);
  linkCount_ = links;
  splitIntoShards(linkCount_ >= minShardedLinks ? kShardCount : 1);
  forEachTask(context, shardCount(), linkCount_,
              [&](Index shard) { indexByGroup(context, shards_[shard]); });
}

std::vector<float> CostMatrix::computeCaps(const Clients& clients, double lossBound) {
  const auto getCap = [&](std::size_t client) {
    return std::min(clients.weights[client] * clients.reach[client], 2 * lossBound);
  };
  double total = 0;
  for (std::size_t client = 0; client < caps_.size(); ++client) total += getCap(client);
  // A power of two keeps whole distances whole, and so keeps their ties.
  const double range = 0.999 * kCostLimit - static_cast<double>(caps_.size());
  const double scale = std::ldexp(1.0, std::ilogb(std::clamp(range / total, 1e-300, 1e300)));
  std::vector<float> factors;
  for (std::size_t client = 0; client < caps_.size(); ++client) {
    caps_[client] = static_cast<Cost>(getCap(client) * scale + 0.5);
    factors.push_back(static_cast<float>(std::min(clients.weights[client] * scale, 1e38)));
  }
  return factors;
}

// Lays the costs out by group, since a swap reads those of one group for many clients.
void CostMatrix::store(Index index, const StripBuilder& builder) {
  const std::size_t count = builder.entries.size();
  std::size_t starts[kStripSize + 1] = {}, ends[kStripSize];
  for (const StripBuilder::Entry& entry : builder.entries) ++starts[entry.target + 1];
  std::partial_sum(starts, starts + kStripSize + 1, starts);
  std::copy_n(starts, kStripSize, ends);
  // The least cost, then the position in the draft.
  std::vector<std::uint64_t> keys(count);
  for (std::size_t i = 0; i < count; ++i) {
    keys[ends[builder.entries[i].target]++] = std::uint64_t(builder.entries[i].minCost) << 32 | i;
  }

  Strip& strip = strips_[index];
  std::vector<std::uint32_t> groupStarts(groups() + 1), locations(count);
  for (const StripBuilder::Entry& entry : builder.entries) ++groupStarts[entry.group + 1];
  std::partial_sum(groupStarts.begin(), groupStarts.end(), groupStarts.begin());
  strip.costs.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    locations[i] = groupStarts[builder.entries[i].group]++;
    strip.costs[locations[i]] = builder.costs[i];
  }
  strip.links.reserve(count);
  for (Index target = 0; target < std::min(kStripSize, clients() - index * kStripSize); ++target) {
    const std::span clientKeys(keys.data() + starts[target], keys.data() + ends[target]);
    std::ranges::sort(clientKeys);
    for (const std::uint64_t key : clientKeys) {
      const auto position = static_cast<std::uint32_t>(key);
      const StripBuilder::Entry& entry = builder.entries[position];
      strip.links.push_back({&strip.costs[locations[position]], entry.group, entry.minCost});
    }
    byClient_[index * kStripSize + target] = {strip.links.data() + starts[target],
                                              clientKeys.size()};
  }
}

// Gives the shards about equal numbers of links.
void CostMatrix::splitIntoShards(Index count) {
  std::int32_t client = 0;
  for (Index shard = 1, links = 0; shard <= count; ++shard) {
    const std::int32_t first = client;
    while (client < clients() && (shard == count || links < linkCount_ * shard / count)) {
      links += std::ssize(byClient_[client++]);
    }
    shards_.push_back({first, client - first});
  }
}

void CostMatrix::indexByGroup(Context& context, Shard& shard) const {
  const auto forEachLink = [&](const auto& visit) {
    for (std::int32_t offset = 0; offset < shard.clientCount; ++offset) {
      context.throwIfCancelled();
      const std::int32_t client = shard.firstClient + offset;
      for (const Link& link : byClient_[client]) visit(client, link);
    }
  };
  shard.starts.resize(groups() + 1);
  forEachLink([&](std::int32_t, const Link& link) { ++shard.starts[link.other + 1]; });
  std::partial_sum(shard.starts.begin(), shard.starts.end(), shard.starts.begin());
  shard.links.resize(shard.starts.back());
  std::vector<Index> ends = shard.starts;
  forEachLink([&](std::int32_t client, const Link& link) {
    shard.links[ends[link.other]++] = {link.costs, client, link.minCost};
  });
}

}  // namespace exemplars::kmedoids
