#include "algorithms/kmedoids/swap_table.h"

namespace exemplars::kmedoids {
namespace {

// A batch has enough groups for all threads. More batches see more of each other's swaps.
constexpr Index kMinBatchGroups = 48;
// A link of GroupSums takes about half the time of one that updates the stored sums.
constexpr Index kLinksPerWork = 2;
// If more than one client in this many has changed, so have nearly all groups.
constexpr Index kMaxTrackedShare = 8;
// From this many medoids on, one step may move several of them to other regions.
constexpr Index kMinMedoidsToSpread = 128;

auto mapToArray(const std::vector<Cost>& costs) {
  return Array<Cost>::Map(costs.data(), costs.size());
}

std::int32_t findPosition(std::span<const Cost> costs, Cost value) {
  return static_cast<std::int32_t>(std::ranges::find(costs, value) - costs.begin());
}

}  // namespace

SwapTable::SwapTable(Context& context, const Solution& solution)
    : context_(&context),
      isGroupDirty_(solution.costs().groups()),
      topGains_(solution.costs().groups()) {
  if (solution.costs().shardCount() == 1) sums_.emplace(solution);
}

void SwapTable::update(Solution& solution) {
  const CostMatrix& costs = solution.costs();
  if (sums_) {
    return solution.getChangedClients(0).drain([&](Index client) {
      context_->throwIfCancelled();
      solution.work += sums_->updateClient(solution, client, isGroupDirty_);
    });
  }
  Index changedCount = 0;
  for (Index shard = 0; shard < costs.shardCount(); ++shard) {
    changedCount += solution.getChangedClients(shard).size();
  }
  if (changedCount * kMaxTrackedShare > costs.clients()) markAllGroupsDirty();
  const bool isAllDirty = std::ranges::count(isGroupDirty_, 0) == 0;
  for (Index shard = 0; shard < costs.shardCount(); ++shard) {
    const Index firstClient = costs.getClientRange(shard).first;
    if (isAllDirty) solution.getChangedClients(shard).clear();
    solution.getChangedClients(shard).drain([&](Index offset) {
      const Cost reach = solution.clientCosts(firstClient + offset).second;
      for (const Link& link : costs.getClientLinks(firstClient + offset)) {
        if (link.minCost >= reach) break;
        isGroupDirty_[link.other] = 1;
      }
    });
  }
}

// Calls visit(slot, extras) for each slot that is near the group, and returns the gains.
template <class Visit>
CostVector SwapTable::visitGroup(const Solution& solution, Index group, Index& work,
                                 const Visit& visit) const {
  if (sums_) return sums_->visitGroup(group, visit);
  const GroupSums sums(solution, group);
  for (std::size_t i = 0; i < sums.slots.size(); ++i) visit(sums.slots[i], sums.extras[i]);
  work += sums.linkCount / kLinksPerWork;
  return sums.gains;
}

Cost SwapTable::computeGain(const Solution& solution, Index candidate) const {
  Index work = 0;
  return visitGroup(solution, candidate / kGroupSize, work,
                    [](std::int32_t, const CostVector&) {})[candidate % kGroupSize];
}

void SwapTable::markAllGroupsDirty() { std::ranges::fill(isGroupDirty_, 1); }

Index SwapTable::selectGroups() {
  selectedGroups_.clear();
  for (std::int32_t group = 0; group < std::ssize(isGroupDirty_); ++group) {
    if (std::exchange(isGroupDirty_[group], 0)) selectedGroups_.push_back(group);
  }
  return batchCount_ =
             sums_ ? 1 : std::max<Index>(std::ssize(selectedGroups_) / kMinBatchGroups, 1);
}

// The result has a profit of 0 if no swap with the group improves.
Swap SwapTable::findBestOfGroup(const Solution& solution, std::int32_t group,
                                std::int32_t cheapestSlot, Index& work) {
  CostVector profits = CostVector::broadcast(-removals_[cheapestSlot]);
  CostVector slots = CostVector::broadcast(cheapestSlot);
  Index slotCount = 0;
  const CostVector gains =
      visitGroup(solution, group, work, [&](std::int32_t slot, const CostVector& extras) {
        const CostVector exchange = extras - CostVector::broadcast(removals_[slot]);
        slots = CostVector::of([&](int lane) {
          const Cost kept = slots[lane];
          return exchange[lane] > profits[lane] ? slot : kept;
        });
        profits = profits.max(exchange);
        ++slotCount;
      });
  work += 2 + slotCount / 2;
  profits += gains;
  if (!noise_.empty()) profits += noise_[group];
  topGains_[group] = gains.reduceMax();
  const Cost profit = profits.reduceMax();
  if (profit <= 0) return {};
  const std::int32_t lane = findPosition(profits.lanes, profit);
  return {group * kGroupSize + lane, slots[lane], profit};
}

std::vector<Swap>& SwapTable::proposeSwaps(Solution& solution, Index batch, std::int32_t pinned) {
  solution.computeRemovals(removals_);
  if (!noise_.empty()) {
    for (std::int32_t slot = 0; slot < solution.k(); ++slot)
      removals_[slot] += noiseAt(solution.medoids()[slot]);
  }
  if (pinned >= 0) removals_[pinned] = kCostLimit;
  const std::int32_t cheapestSlot = findPosition(removals_, mapToArray(removals_).minCoeff());

  // A batch is spread over the groups, so that its swaps seldom interact.
  const Index count = ceilDiv(std::ssize(selectedGroups_) - batch, batchCount_);
  proposals_.resize(count);
  groupWork_.assign(count, 0);
  const CostMatrix& costs = solution.costs();
  costs.forEachTask(*context_, count, costs.estimateLinks(count), [&](Index i) {
    const std::int32_t group = selectedGroups_[batch + i * batchCount_];
    proposals_[i] = findBestOfGroup(solution, group, cheapestSlot, groupWork_[i]);
  });
  solution.work += std::reduce(groupWork_.begin(), groupWork_.end()) +
                   (solution.k() + costs.groups() / batchCount_) / 4;
  std::erase_if(proposals_, [](const Swap& swap) { return swap.profit == 0; });
  // A medoid that became cheap to remove may serve best far from any change.
  if (proposals_.empty() && batch == 0) {
    const std::int32_t group = findPosition(topGains_, mapToArray(topGains_).maxCoeff());
    const Swap swap = findBestOfGroup(solution, group, cheapestSlot, solution.work);
    if (swap.profit > 0) proposals_.push_back(swap);
  }

  std::ranges::sort(proposals_, [](const Swap& a, const Swap& b) {
    return std::pair(b.profit, a.candidate) < std::pair(a.profit, b.candidate);
  });
  if (solution.k() >= kMinMedoidsToSpread) spreadRemovals(cheapestSlot);
  // A group whose swap is not made in the end may have a second one as good.
  for (const Swap& swap : proposals_) isGroupDirty_[swap.candidate / kGroupSize] = 1;
  return proposals_;
}

// Each slot takes one swap in a step, so only the first proposal keeps the cheapest slot. The
// others take the next cheapest ones, for as long as that may still improve.
void SwapTable::spreadRemovals(std::int32_t cheapestSlot) {
  const Index count = std::min<Index>(std::ranges::count(proposals_, cheapestSlot, &Swap::slot),
                                      std::ssize(removals_));
  if (count < 2) return;
  std::vector<std::pair<Cost, std::int32_t>> slots;
  for (std::int32_t slot = 0; slot < std::ssize(removals_); ++slot) {
    slots.emplace_back(removals_[slot], slot);
  }
  std::partial_sort(slots.begin(), slots.begin() + count, slots.end());
  Index rank = 0;
  for (Swap& swap : proposals_) {
    if (swap.slot != cheapestSlot) continue;
    const Cost extraCost = slots[rank].first - removals_[cheapestSlot];
    if (extraCost >= swap.profit) break;
    swap = {swap.candidate, slots[rank].second, swap.profit - extraCost};
    if (++rank == count) break;
  }
}

Swap SwapTable::findBestSwap(const Solution& solution, std::int32_t candidate,
                             std::span<const Cost> removals, std::int32_t slot) const {
  const int lane = candidate % kGroupSize;
  Swap best{candidate, slot, -removals[slot]};
  Index work = 0;
  const CostVector gains = visitGroup(solution, candidate / kGroupSize, work,
                                      [&](std::int32_t nearSlot, const CostVector& extras) {
                                        const Cost profit = extras[lane] - removals[nearSlot];
                                        if (profit > best.profit)
                                          best = {candidate, nearSlot, profit};
                                      });
  best.profit += gains[lane] + noiseAt(candidate);
  return best;
}

std::vector<Swap> SwapTable::findTies(const Solution& solution) const {
  const CostMatrix& costs = solution.costs();
  std::vector<Cost> removals;
  solution.computeRemovals(removals);
  std::vector<std::vector<Swap>> ties(costs.groups());
  costs.forEachTask(*context_, costs.groups(), costs.linkCount(), [&](Index group) {
    std::vector<std::pair<std::int32_t, CostVector>> cells;
    Index work = 0;
    const CostVector gains = visitGroup(
        solution, group, work,
        [&](std::int32_t slot, const CostVector& extras) { cells.emplace_back(slot, extras); });
    for (const auto& [slot, extras] : cells) {
      const CostVector savings = gains + extras;
      if (savings.reduceMax() < removals[slot]) continue;
      for (std::int32_t lane = 0; lane < kGroupSize; ++lane) {
        const auto candidate = static_cast<std::int32_t>(group * kGroupSize + lane);
        if (savings[lane] == removals[slot] && candidate < costs.candidates() &&
            !solution.isMedoid(candidate)) {
          ties[group].push_back({candidate, slot});
        }
      }
    }
  });
  Solution::Medoids lowest = solution.medoids();
  for (const std::vector<Swap>& groupTies : ties) {
    for (const Swap& tie : groupTies) {
      if (costs.item(tie.candidate) < costs.item(lowest[tie.slot]))
        lowest[tie.slot] = tie.candidate;
    }
  }
  std::vector<Swap> swaps;
  for (std::int32_t slot = 0; slot < solution.k(); ++slot) {
    if (lowest[slot] != solution.medoids()[slot]) swaps.push_back({lowest[slot], slot});
  }
  return swaps;
}

}  // namespace exemplars::kmedoids
