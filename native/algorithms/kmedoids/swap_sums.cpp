#include "algorithms/kmedoids/swap_sums.h"

#include <bit>

#include "core/simd.h"

namespace exemplars::kmedoids {
namespace {

// More hints collide less often; fewer stay in cache.
constexpr std::size_t kMaxCachedSlots = 256;
// The costs of a group lie far apart in memory, so this many are requested together.
constexpr std::size_t kLinksPerBatch = 64;

}  // namespace

SwapSums::SwapSums(const Solution& solution)
    : accountedCosts_(solution.costs().clients(), ClientCosts{}),
      gains_(solution.costs().groups(), CostVector{}),
      cells_(gains_.size()),
      cacheMask_(std::min(std::bit_ceil(solution.medoids().size()), kMaxCachedSlots) - 1),
      cellCache_((cacheMask_ + 1) * gains_.size()) {}

Index SwapSums::updateClient(const Solution& solution, Index client,
                             std::span<std::uint16_t> isGroupDirty) {
  ClientCosts now = solution.clientCosts(client);
  ClientCosts before = std::exchange(accountedCosts_[client], now);
  if (now.nearest == before.nearest && now.second == before.second &&
      now.nearestSlot == before.nearestSlot) {
    return 0;
  }
  const std::span<const Link> links = solution.costs().getClientLinks(client);
  // Where a client has no medoid in reach its extras are 0, so any slot will do for them.
  if (before.nearest == before.second) before.nearestSlot = now.nearestSlot;
  if (now.nearest == now.second) now.nearestSlot = before.nearestSlot;
  const bool hasExtras = before.nearest < before.second || now.nearest < now.second;
  const Cost reach = std::max(before.second, now.second);
  Cell *const oldCache = getCellCache(before.nearestSlot), *const newCache =
                                                               getCellCache(now.nearestSlot);
  const auto getExtras = [&](Cell* cache, Index group, std::int32_t slot) -> CostVector& {
    if (cache[group].slot != slot) [[unlikely]]
      cache[group] = findCell(group, slot);
    return extras_[cache[group].position];
  };
  const CostVector oldA = CostVector::broadcast(before.nearest),
                   oldB = CostVector::broadcast(before.second);
  const CostVector newA = CostVector::broadcast(now.nearest),
                   newB = CostVector::broadcast(now.second);
  const Link* link = links.data();
  for (; link != links.data() + links.size() && link->minCost < reach; ++link) {
    const Index group = link->other;
    const CostVector& x = *link->costs;
    const CostVector oldHigh = x.max(oldA), newHigh = x.max(newA);
    isGroupDirty[group] = 1;
    gains_[group] += newHigh - oldHigh;
    if (!hasExtras) continue;
    const CostVector oldExtra = oldB - oldHigh.min(oldB), newExtra = newB - newHigh.min(newB);
    if (before.nearestSlot == now.nearestSlot) {
      getExtras(newCache, group, now.nearestSlot) += newExtra - oldExtra;
    } else {
      getExtras(oldCache, group, before.nearestSlot) -= oldExtra;
      getExtras(newCache, group, now.nearestSlot) += newExtra;
    }
  }
  return link - links.data();
}

SwapSums::Cell SwapSums::findCell(Index group, std::int32_t slot) {
  std::vector<Cell>& cells = cells_[group];
  if (const auto result = std::ranges::find(cells, slot, &Cell::slot); result != cells.end()) {
    return *result;
  }
  // Medoids move away and leave empty cells, which are used again before the list reallocates.
  if (cells.size() == cells.capacity()) {
    for (Cell& cell : cells) {
      if (extras_[cell.position].reduceMax() > 0) continue;
      getCellCache(cell.slot)[group] = {};
      cell.slot = slot;
      return cell;
    }
  }
  extras_.push_back(CostVector{});
  return cells.emplace_back(Cell{slot, static_cast<std::int32_t>(extras_.size() - 1)});
}

GroupSums::GroupSums(const Solution& solution, Index group) {
  const CostMatrix& costs = solution.costs();
  std::vector<std::int32_t> positions(solution.k() + 1, -1);
  CostVector totalGains{};
  for (Index shard = 0; shard < costs.shardCount(); ++shard) {
    const std::span<const Link> links = costs.getGroupLinks(shard, group);
    linkCount += std::ssize(links);
    // Listing the links that matter first saves mispredicted branches, and starts their loads.
    for (std::size_t first = 0; first < links.size(); first += kLinksPerBatch) {
      const Link* nearLinks[kLinksPerBatch];
      std::size_t count = 0;
      for (const Link& link :
           links.subspan(first, std::min(kLinksPerBatch, links.size() - first))) {
        nearLinks[count] = &link;
        count += link.minCost < solution.clientCosts(link.other).second;
      }
      for (const Link* link : std::span(nearLinks, count)) prefetch<1>(link->costs->lanes);
      for (const Link* link : std::span(nearLinks, count)) {
        const ClientCosts& client = solution.clientCosts(link->other);
        const CostVector a = CostVector::broadcast(client.nearest);
        const CostVector b = CostVector::broadcast(client.second);
        const CostVector high = link->costs->max(a);
        totalGains += high - *link->costs;
        if (client.nearest == client.second) continue;
        std::int32_t& position = positions[client.nearestSlot];
        if (position < 0) {
          position = static_cast<std::int32_t>(slots.size());
          slots.push_back(client.nearestSlot);
          extras.push_back(CostVector{});
        }
        extras[position] += b - high.min(b);
      }
    }
  }
  gains = totalGains;
}

}  // namespace exemplars::kmedoids
