#include "algorithms/kmedoids/capacitated/relaxation.h"

#include <cmath>

namespace exemplars::kmedoids::capacitated {

KnapsackRelaxation::KnapsackRelaxation(Context& context, const Instance& instance, Index k)
    : context_(context),
      instance_(instance),
      k_(k),
      siteOrder_(instance.costs.size()),
      isForbidden_(instance.costs.size()),
      items_(instance.siteCount()),
      savings_(instance.siteCount()),
      thresholds_(instance.siteCount()) {
  const Index siteCount = instance.siteCount();
  context.parallelFor(instance.clientCount(), [&](Index client, int) {
    const std::span order(&siteOrder_[client * siteCount], siteCount);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::int32_t site) { return instance.costs(client, site); });
  });
}

bool KnapsackRelaxation::applyDecisions(const std::vector<SiteState>& states,
                                        const std::vector<PairDecision>& pairs) {
  const Index siteCount = instance_.siteCount();
  for (const PairDecision& pair : pairs_) isForbidden_[pair.client * siteCount + pair.site] = false;
  pairs_ = pairs;
  states_ = states;
  rooms_ = instance_.capacities;
  forcedSites_.assign(instance_.clientCount(), -1);
  forcedLoss_ = 0;
  for (const auto& [client, site, isForced] : pairs) {
    isForbidden_[client * siteCount + site] = !isForced;
    if (!isForced) continue;
    forcedSites_[client] = site;
    rooms_[site] -= instance_.demands[client];
    forcedLoss_ += instance_.costs(client, site);
  }
  for (Index client = 0; client < instance_.clientCount(); ++client) {
    context_.throwIfCancelled();
    const auto allows = [&](std::int32_t site) { return isAllowed(client, site); };
    const std::span order(&siteOrder_[client * siteCount], siteCount);
    if (forcedSites_[client] < 0 && std::ranges::none_of(order, allows)) return false;
  }
  return true;
}

bool KnapsackRelaxation::isAllowed(Index client, Index site) const {
  return states_[site] != SiteState::kClosed && forcedSites_[client] < 0 &&
         instance_.demands[client] <= rooms_[site] &&
         instance_.costs(client, site) < instance_.penalty &&
         !isForbidden_[client * instance_.siteCount() + site];
}

void KnapsackRelaxation::collectItems(const std::vector<double>& multipliers) {
  const Index siteCount = instance_.siteCount();
  for (Index site = 0; site < siteCount; ++site) {
    items_[site].clear();
    savings_[site] = thresholds_[site] * rooms_[site];
  }
  Index pairCount = 0;
  for (std::int32_t client = 0; client < instance_.clientCount(); ++client) {
    context_.throwIfCancelled();
    const double demand = instance_.demands[client];
    for (const std::int32_t site : std::span(&siteOrder_[client * siteCount], siteCount)) {
      const double profit = multipliers[client] - instance_.costs(client, site);
      if (!(profit > 0)) break;
      ++pairCount;
      if (!isAllowed(client, site)) continue;
      items_[site].push_back({profit, demand, client});
      savings_[site] += std::max(profit - thresholds_[site] * demand, 0.0);
    }
  }
  work += 5.0 * pairCount + 20.0 * (siteCount + instance_.clientCount());
}

void KnapsackRelaxation::solveSite(Index site) {
  context_.throwIfCancelled();
  const KnapsackResult result = solveKnapsack(items_[site], rooms_[site]);
  savings_[site] = result.profit;
  thresholds_[site] = result.threshold < kInfinity ? result.threshold : 0;
  isSolved_[site] = true;
  work += result.work;
}

// Solves a free site's knapsack only once its upper bound is the highest.
void KnapsackRelaxation::selectSites() {
  isSolved_.assign(savings_.size(), false);
  isSelected_.assign(savings_.size(), false);
  selected_.clear();
  std::vector<std::pair<double, Index>> heap;
  for (Index site = 0; site < instance_.siteCount(); ++site) {
    if (states_[site] == SiteState::kFree) heap.emplace_back(savings_[site], site);
    if (states_[site] != SiteState::kOpen) continue;
    solveSite(site);
    selected_.push_back(site);
  }
  std::ranges::make_heap(heap);
  minSelectedSaving_ = kInfinity;
  while (std::ssize(selected_) < k_) {
    std::ranges::pop_heap(heap);
    const Index site = heap.back().second;
    if (isSolved_[site]) {
      heap.pop_back();
      selected_.push_back(site);
      minSelectedSaving_ = std::min(minSelectedSaving_, savings_[site]);
    } else {
      solveSite(site);
      heap.back().first = savings_[site];
      std::ranges::push_heap(heap);
    }
  }
  maxUnselectedSaving_ = heap.empty() ? -kInfinity : heap.front().first;
  for (const Index site : selected_) isSelected_[site] = true;
}

double KnapsackRelaxation::evaluate(const std::vector<double>& multipliers) {
  collectItems(multipliers);
  selectSites();
  double payments = forcedLoss_, savings = 0;
  subgradient_.assign(multipliers.size(), 0);
  for (std::size_t client = 0; client < multipliers.size(); ++client) {
    if (forcedSites_[client] >= 0) continue;
    payments += multipliers[client];
    subgradient_[client] = 1;
  }
  for (const Index site : selected_) {
    savings += savings_[site];
    for (const KnapsackItem& item : items_[site]) subgradient_[item.id] -= item.share;
  }
  // No term is negative, and each passes through at most this many roundings.
  const double roundingCount = 2.0 * (instance_.clientCount() + k_) + 16;
  return payments - savings - roundingCount * 0x1p-53 * (payments + savings);
}

double KnapsackRelaxation::getFlipCost(Index site) const {
  return isSelected_[site] ? savings_[site] - maxUnselectedSaving_
                           : minSelectedSaving_ - savings_[site];
}

std::optional<Allocation> KnapsackRelaxation::findAllocation() const {
  if (std::ranges::any_of(subgradient_, [](double value) { return value != 0; })) return {};
  std::vector<std::int32_t> slots(subgradient_.size());
  for (std::int32_t slot = 0; slot < k_; ++slot) {
    for (const KnapsackItem& item : items_[selected_[slot]]) {
      if (item.share > 0) slots[item.id] = slot;
    }
    for (const PairDecision& pair : pairs_) {
      if (pair.isForced && pair.site == selected_[slot]) slots[pair.client] = slot;
    }
  }
  return instance_.createAllocation(selected_, std::move(slots));
}

}  // namespace exemplars::kmedoids::capacitated
