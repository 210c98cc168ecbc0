#include "algorithms/kmedoids/bound/list_search.h"

#include <map>

namespace exemplars::kmedoids {
namespace {

// Of the loss. A smaller profit may be rounding error.
constexpr double kMinRelativeProfit = 1e-11;
// Ends a cycle that rounding error could otherwise sustain.
constexpr Index kMaxDescentPasses = 30;

}  // namespace

ListSearch::ListSearch(Context& context, const NeighbourLists& lists, const Items& fixedSites)
    : context_(context),
      lists_(lists),
      isFixed_(lists.siteCount()),
      isOpen_(lists.siteCount()),
      openSites_(lists.clientCount()) {
  for (const Index site : fixedSites) isFixed_[site] = true;
}

void ListSearch::updateClient(Index client) {
  NearestCosts& nearest = nearest_[client];
  removalCosts_[nearest.slot] -= nearest.second - nearest.first;
  nearest = {lists_.caps()[client], lists_.caps()[client], std::ssize(sites_)};
  for (const auto [cost, slot] : openSites_[client]) {
    nearest.second = std::min(nearest.second, std::max(nearest.first, cost));
    nearest.slot = cost < nearest.first ? slot : nearest.slot;
    nearest.first = std::min(nearest.first, cost);
  }
  removalCosts_[nearest.slot] += nearest.second - nearest.first;
}

void ListSearch::openSite(Index slot) {
  const Neighbours& list = lists_[sites_[slot]];
  isOpen_[sites_[slot]] = true;
  for (Index i = 0; i < list.size(); ++i) {
    openSites_[list.clients[i]].push_back({list.costs[i], slot});
    if (list.costs[i] < nearest_[list.clients[i]].second) updateClient(list.clients[i]);
  }
  work_ += 8.0 * list.size();
}

void ListSearch::closeSite(Index slot) {
  const Neighbours& list = lists_[sites_[slot]];
  isOpen_[sites_[slot]] = false;
  for (Index i = 0; i < list.size(); ++i) {
    std::erase_if(openSites_[list.clients[i]], [&](OpenSite open) { return open.slot == slot; });
    if (list.costs[i] <= nearest_[list.clients[i]].second) updateClient(list.clients[i]);
  }
  work_ += 8.0 * list.size();
}

void ListSearch::findCheapestRemoval() {
  cheapestSlot_ = -1;
  for (Index slot = 0; slot < std::ssize(sites_); ++slot) {
    if ((cheapestSlot_ < 0 || removalCosts_[slot] < removalCosts_[cheapestSlot_]) &&
        !isFixed_[sites_[slot]])
      cheapestSlot_ = slot;
  }
  work_ += std::ssize(sites_);
}

// profit = gain − removal cost + refund, as in swap_table.h.
bool ListSearch::trySwap(Index candidate, double minProfit) {
  const Neighbours& list = lists_[candidate];
  double gain = 0;
  for (Index i = 0; i < list.size(); ++i) {
    const NearestCosts& nearest = nearest_[list.clients[i]];
    const double cost = list.costs[i];
    if (cost >= nearest.second) continue;
    gain += std::max(nearest.first - cost, 0.0);
    if (refunds_[nearest.slot] == 0) refundedSlots_.push_back(nearest.slot);
    refunds_[nearest.slot] += nearest.second - std::max(nearest.first, cost);
  }
  work_ += 3.0 * list.size() + 16;
  Index bestSlot = cheapestSlot_;
  double bestCost = removalCosts_[bestSlot];
  for (const Index slot : refundedSlots_) {
    const double cost = removalCosts_[slot] - std::exchange(refunds_[slot], 0);
    if (slot == std::ssize(sites_) || cost >= bestCost || isFixed_[sites_[slot]]) continue;
    bestSlot = slot;
    bestCost = cost;
  }
  refundedSlots_.clear();
  if (!(gain - bestCost > minProfit)) return false;
  closeSite(bestSlot);
  sites_[bestSlot] = candidate;
  openSite(bestSlot);
  findCheapestRemoval();
  return true;
}

SiteSolution ListSearch::getSolution() const {
  SiteSolution solution{sites_, {}, {}};
  for (const NearestCosts& nearest : nearest_) {
    solution.nearestSites.push_back(nearest.slot < std::ssize(sites_) ? sites_[nearest.slot] : -1);
    solution.loss += solution.costs.emplace_back(nearest.first);
  }
  return solution;
}

SiteSolution ListSearch::descend(const Items& sites, const Items& candidates) {
  const Index k = std::ssize(sites), count = std::ssize(candidates);
  for (const Index site : sites_) isOpen_[site] = false;
  sites_ = sites;
  removalCosts_.assign(k + 1, 0);
  refunds_.assign(k + 1, 0);
  nearest_.clear();
  for (const double cap : lists_.caps()) nearest_.push_back({cap, cap, k});
  for (std::vector<OpenSite>& open : openSites_) open.clear();
  for (Index slot = 0; slot < k; ++slot) {
    context_.throwIfCancelled();
    openSite(slot);
  }
  findCheapestRemoval();
  double minProfit = 0;
  for (const NearestCosts& nearest : nearest_) minProfit += kMinRelativeProfit * nearest.first;
  work_ += 16.0 * lists_.clientCount();

  const Index maxSteps = cheapestSlot_ < 0 ? 0 : kMaxDescentPasses * count;
  for (Index step = 0, lastSwap = -1; step < maxSteps && step <= lastSwap + count; ++step) {
    if (step % tiles::kGroupSize == 0) context_.throwIfCancelled();
    const Index candidate = candidates[step % count];
    if (!isOpen_[candidate] && trySwap(candidate, minProfit)) lastSwap = step;
  }
  return getSolution();
}

std::optional<Items> recombine(const SiteSolution& base, const SiteSolution& other,
                               Index siteCount) {
  // 1 for a site that only `other` has, and −1 for one that only `base` has.
  std::vector<int> signs(siteCount);
  for (const Index site : other.sites) ++signs[site];
  for (const Index site : base.sites) --signs[site];
  Items parents = tiles::createIndexRange(siteCount);
  const auto findRoot = [&](Index site) {
    while (parents[site] != site) site = parents[site] = parents[parents[site]];
    return site;
  };
  std::vector<double> lossChanges(siteCount);
  for (std::size_t client = 0; client < base.costs.size(); ++client) {
    const Index from = base.nearestSites[client], to = other.nearestSites[client];
    const bool isRemoved = from >= 0 && signs[from] != 0, isAdded = to >= 0 && signs[to] != 0;
    if (isRemoved && isAdded) parents[findRoot(from)] = findRoot(to);
    if (isRemoved || isAdded)
      lossChanges[isRemoved ? from : to] += other.costs[client] - base.costs[client];
  }

  struct Component {
    double lossChange = 0;
    int sizeChange = 0;
    bool isAdopted = false;
  };
  std::map<Index, Component> components;
  for (Index site = 0; site < siteCount; ++site) {
    if (signs[site] == 0) continue;
    Component& component = components[findRoot(site)];
    component.lossChange += lossChanges[site];
    component.sizeChange += signs[site];
  }
  std::map<int, std::vector<Component*>> bySizeChange;
  for (auto& [root, component] : components)
    bySizeChange[component.sizeChange].push_back(&component);
  for (auto& [sizeChange, group] : bySizeChange)
    std::ranges::stable_sort(group, {}, &Component::lossChange);
  // Each component is paired with one of the opposite change in size, best first.
  bool isImproved = false;
  for (const auto& [sizeChange, group] : bySizeChange) {
    const auto opposite = bySizeChange.find(-sizeChange);
    if (opposite == bySizeChange.end()) continue;
    for (std::size_t i = 0; i < std::min(group.size(), opposite->second.size()); ++i) {
      group[i]->isAdopted = group[i]->lossChange + opposite->second[i]->lossChange < 0;
      isImproved |= group[i]->isAdopted;
    }
  }
  if (!isImproved) return std::nullopt;

  Items sites;
  const auto isAdopted = [&](Index site) {
    return signs[site] != 0 && components[findRoot(site)].isAdopted;
  };
  std::ranges::remove_copy_if(base.sites, std::back_inserter(sites), isAdopted);
  std::ranges::copy_if(other.sites, std::back_inserter(sites), isAdopted);
  return sites;
}

}  // namespace exemplars::kmedoids
