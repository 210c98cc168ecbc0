#include "algorithms/kmedoids/capacitated/transportation.h"

#include <cmath>

namespace exemplars::kmedoids::capacitated {
namespace {

// Of the total demand. A smaller excess is rounding error.
constexpr double kFlowTolerance = 1e-13;
// Paths end at these limits, and leave the remaining excess to rounding. The first only guards
// against cycling by rounding errors. The work is in all, and more for each client and slot.
constexpr Index kMaxPathsPerClient = 64;
constexpr double kMaxPathWork = 2e9, kMaxPathWorkPerCost = 200;
// A smaller cluster is scanned for its cheapest client.
constexpr Index kMinHeapFlows = 512;
// Of a path's length. A slot with room wins a tie, or all of price 0 would be settled before it.
constexpr double kPathTolerance = 1e-12;
// Prices are first estimated while more than this many clients, and k / 2, are misplaced.
constexpr double kMinMisplacedClients = 200;
constexpr int kMaxPricePasses = 60;
// A price's first step, as a share of the mean cost of a unit of demand, and how it adapts.
constexpr double kFirstPriceStep = 0.02, kPriceStepGrowth = 1.3, kPriceStepDecay = 0.5;

}  // namespace

Transportation::Transportation(Context& context, const Instance& instance, Index k)
    : context_(context),
      instance_(instance),
      k_(k),
      slackClient_(static_cast<std::int32_t>(instance.clientCount())),
      tolerance_(kFlowTolerance * instance.totalDemand),
      sites_(k, -1),
      costs_(slackClient_ + 1, k),
      excesses_(k),
      flows_(k),
      slots_(slackClient_),
      arcCosts_(k, k),
      arcClients_(k * k),
      arcHeaps_(k),
      parents_(k) {
  std::fill_n(&costs_(slackClient_, 0), k, 0);
  for (const double demand : instance.demands)
    inverseDemands_.push_back(demand > tolerance_ ? 1 / demand : 0);
  inverseDemands_.push_back(0);
}

double Transportation::solve(const Items& sites, std::vector<double>& prices, double reserve) {
  loadSites(sites, reserve);
  assignByPrices(prices);
  estimatePrices(prices);
  assignSlack(prices);
  Index pathsLeft = kMaxPathsPerClient * (slackClient_ + k_);
  const double workLimit = work + kMaxPathWork + kMaxPathWorkPerCost * costs_.size();
  for (Index slot = 0; slot < k_; ++slot) {
    while (excesses_[slot] > tolerance_ && pathsLeft-- > 0 && work < workLimit &&
           augment(slot, prices)) {
    }
  }
  const double minPrice = std::ranges::min(prices);
  for (double& price : prices) price -= minPrice;
  return collectSolution();
}

void Transportation::loadSites(const Items& sites, double reserve) {
  capacities_.clear();
  for (const Index site : sites) capacities_.push_back(instance_.capacities[site]);
  const double slack = std::reduce(capacities_.begin(), capacities_.end()) - instance_.totalDemand;
  for (double& capacity : capacities_)
    capacity = std::max(capacity - std::clamp(slack / 2 / k_, 0.0, reserve), 0.0);
  Items changed;
  for (Index slot = 0; slot < k_; ++slot) {
    if (sites_[slot] != sites[slot]) changed.push_back(slot);
  }
  sites_ = sites;
  for (Index client = 0; client < slackClient_; ++client) {
    context_.throwIfCancelled();
    for (const Index slot : changed) costs_(client, slot) = instance_.costs(client, sites[slot]);
  }
}

void Transportation::assignByPrices(const std::vector<double>& prices) {
  hasArcs_.assign(k_, false);
  hasFlow_.assign(costs_.size(), false);
  for (Index slot = 0; slot < k_; ++slot) {
    flows_[slot].clear();
    arcHeaps_[slot].clear();
    excesses_[slot] = -capacities_[slot];
  }
  for (std::int32_t client = 0; client < slackClient_; ++client) {
    context_.throwIfCancelled();
    const double *costs = getSlotCosts(client), demand = instance_.demands[client];
    double minCost = kInfinity;
    std::int32_t best = 0;
    for (std::int32_t slot = 0; slot < k_; ++slot) {
      const double cost = costs[slot] + prices[slot] * demand;
      best = cost < minCost ? slot : best;
      minCost = std::min(cost, minCost);
    }
    slots_[client] = best;
    if (demand <= tolerance_) continue;
    flows_[best].push_back({client, demand});
    hasFlow_[client * k_ + best] = true;
    excesses_[best] += demand;
  }
  work += 2.0 * slackClient_ * (k_ + 4);
}

// Each path moves one client and scans whole clusters, so a large excess is first reduced by passes
// in which every price steps towards its balance (Riedmiller and Braun's Rprop, 1993).
void Transportation::estimatePrices(std::vector<double>& prices) {
  const double maxImbalance =
      std::max(kMinMisplacedClients, k_ / 2.0) * instance_.totalDemand / slackClient_;
  std::vector<double> steps;
  for (int pass = 0; pass < kMaxPricePasses; ++pass) {
    double imbalance = 0;
    for (Index slot = 0; slot < k_; ++slot)
      imbalance += prices[slot] > 0 ? std::abs(excesses_[slot]) : std::max(excesses_[slot], 0.0);
    if (imbalance <= maxImbalance) return;
    if (steps.empty())
      steps.assign(k_, kFirstPriceStep * collectSolution() / instance_.totalDemand);
    for (Index slot = 0; slot < k_; ++slot) {
      if (prices[slot] == 0 && excesses_[slot] <= 0) continue;
      steps[slot] *=
          (steps[slot] > 0) == (excesses_[slot] > 0) ? kPriceStepGrowth : -kPriceStepDecay;
      prices[slot] = std::max(prices[slot] + steps[slot], 0.0);
    }
    assignByPrices(prices);
  }
}

void Transportation::assignSlack(const std::vector<double>& prices) {
  double slack = std::reduce(capacities_.begin(), capacities_.end()) - instance_.totalDemand;
  const Index cheapest = std::ranges::min_element(prices) - prices.begin();
  for (Index slot = 0; slot < k_; ++slot) {
    const double amount = std::min(-excesses_[slot], slack);
    if (prices[slot] > prices[cheapest] || amount <= 0) continue;
    addFlow(slot, {slackClient_, amount});
    slack -= amount;
  }
  if (slack > 0) addFlow(cheapest, {slackClient_, slack});
}

std::vector<Transportation::Flow>::iterator Transportation::findFlow(Index slot,
                                                                     std::int32_t client) {
  return std::ranges::find(flows_[slot], client, &Flow::client);
}

void Transportation::addFlow(Index slot, Flow flow) {
  excesses_[slot] += flow.amount;
  if (hasFlow_[flow.client * k_ + slot]) {
    findFlow(slot, flow.client)->amount += flow.amount;
    return;
  }
  hasFlow_[flow.client * k_ + slot] = true;
  for (auto& [to, heap] : arcHeaps_[slot]) {
    heap.emplace_back(getArcCost(slot, to, flow.client), flow.client);
    std::ranges::push_heap(heap, std::greater{});
  }
  flows_[slot].push_back(flow);
  if (hasArcs_[slot]) offerArcs(slot, flow.client);
}

void Transportation::removeFlow(Index slot, Flow flow) {
  excesses_[slot] -= flow.amount;
  work += 1.0 * flows_[slot].size();
  const auto entry = findFlow(slot, flow.client);
  if ((entry->amount -= flow.amount) > 0) return;
  *entry = flows_[slot].back();
  flows_[slot].pop_back();
  hasFlow_[flow.client * k_ + slot] = false;
  std::ranges::replace(std::span(arcClients_).subspan(slot * k_, k_), Index{flow.client}, -1);
}

void Transportation::offerArcs(Index slot, std::int32_t client) {
  const double *costs = getSlotCosts(client), ownCost = costs[slot];
  const double factor = inverseDemands_[client];
  double* arcCosts = &arcCosts_(slot, 0);
  Index* arcClients = &arcClients_[slot * k_];
  const Index k = k_;
#pragma omp simd
  for (Index to = 0; to < k; ++to) {
    const double cost = (costs[to] - ownCost) * factor, known = arcCosts[to];
    const Index knownClient = arcClients[to];
    arcClients[to] = cost < known ? client : knownClient;
    arcCosts[to] = cost < known ? cost : known;
  }
  work += k_ + 4.0;
}

void Transportation::refreshArc(Index from, Index to) {
  std::pair<double, std::int32_t> best(kInfinity, -1);
  if (std::ssize(flows_[from]) < kMinHeapFlows) {
    for (const Flow& flow : flows_[from]) {
      const double cost = getArcCost(from, to, flow.client);
      if (cost < best.first) best = {cost, flow.client};
    }
    work += 2.0 * flows_[from].size();
  } else {
    auto& heap = arcHeaps_[from][to];
    if (heap.empty()) {
      for (const Flow& flow : flows_[from])
        heap.emplace_back(getArcCost(from, to, flow.client), flow.client);
      std::ranges::make_heap(heap, std::greater{});
      work += 10.0 * heap.size();
    }
    while (!hasFlow_[heap.front().second * k_ + from]) {
      std::ranges::pop_heap(heap, std::greater{});
      heap.pop_back();
    }
    best = heap.front();
  }
  arcCosts_(from, to) = best.first;
  arcClients_[from * k_ + to] = best.second;
}

void Transportation::relaxArcs(Index from, const std::vector<double>& prices) {
  if (!hasArcs_[from]) {
    std::fill_n(&arcCosts_(from, 0), k_, kInfinity);
    for (const Flow& flow : flows_[from]) offerArcs(from, flow.client);
    hasArcs_[from] = true;
  }
  const double offset = distances_[from] - prices[from];
  const double *arcCosts = &arcCosts_(from, 0), *slotPrices = prices.data(),
               *distances = distances_.data();
  double* labels = labels_.data();
  Index* parents = parents_.data();
  const Index k = k_;
#pragma omp simd
  for (Index to = 0; to < k; ++to) {
    const double label = offset + arcCosts[to] + slotPrices[to], known = labels[to];
    const bool isShorter = (label < known) & (distances[to] == kInfinity);
    const Index parent = parents[to];
    parents[to] = isShorter ? from : parent;
    labels[to] = isShorter ? label : known;
  }
  work += 3.0 * k_;
}

Index Transportation::findNearest(const std::vector<double>& prices) const {
  const double minLabel = Array<double>::Map(labels_.data(), k_).minCoeff();
  const Index nearest = std::ranges::find(labels_, minLabel) - labels_.begin();
  if (nearest == k_ || minLabel == kInfinity) return -1;
  if (arcClients_[parents_[nearest] * k_ + nearest] != slackClient_) return nearest;
  const double limit = minLabel + kPathTolerance * (std::abs(minLabel) + prices[nearest]);
  for (Index slot = 0; slot < k_; ++slot) {
    if (labels_[slot] <= limit && hasRoom(slot)) return slot;
  }
  return nearest;
}

// Returns -1 if no other slot can be reached.
Index Transportation::settleNearest(const std::vector<double>& prices) {
  for (;;) {
    const Index slot = findNearest(prices);
    if (slot < 0) return -1;
    if (arcClients_[parents_[slot] * k_ + slot] >= 0) {
      distances_[slot] = std::exchange(labels_[slot], kInfinity);
      return slot;
    }
    refreshArc(parents_[slot], slot);
    labels_[slot] = kInfinity;
    for (const Index from : settled_) {
      const double label = distances_[from] - prices[from] + arcCosts_(from, slot) + prices[slot];
      if (!(label < labels_[slot])) continue;
      labels_[slot] = label;
      parents_[slot] = from;
    }
  }
}

// Moves excess along a shortest path to a slot with room. Returns whether there was one.
bool Transportation::augment(Index source, std::vector<double>& prices) {
  labels_.assign(k_, kInfinity);
  distances_.assign(k_, kInfinity);
  distances_[source] = 0;
  settled_.clear();
  Index sink = source;
  while (!hasRoom(sink)) {
    context_.throwIfCancelled();
    settled_.push_back(sink);
    relaxArcs(sink, prices);
    sink = settleNearest(prices);
    if (sink < 0) return false;
  }
  for (const Index slot : settled_) prices[slot] += distances_[sink] - distances_[slot];

  const auto getArcClient = [&](Index to) {
    return static_cast<std::int32_t>(arcClients_[parents_[to] * k_ + to]);
  };
  double amount = std::min(excesses_[source], -excesses_[sink]);
  for (Index to = sink; to != source; to = parents_[to])
    amount = std::min(amount, findFlow(parents_[to], getArcClient(to))->amount);
  for (Index to = sink; to != source; to = parents_[to]) {
    const Flow flow{getArcClient(to), amount};
    removeFlow(parents_[to], flow);
    addFlow(to, flow);
  }
  return true;
}

double Transportation::collectSolution() {
  double loss = 0;
  largestAmounts_.assign(slackClient_, 0);
  for (std::int32_t slot = 0; slot < k_; ++slot) {
    for (const auto& [client, amount] : flows_[slot]) {
      if (client == slackClient_) continue;
      loss += costs_(client, slot) * (amount * inverseDemands_[client]);
      if (amount <= largestAmounts_[client]) continue;
      largestAmounts_[client] = amount;
      slots_[client] = slot;
    }
  }
  for (Index client = 0; client < slackClient_; ++client) {
    if (largestAmounts_[client] == 0) loss += costs_(client, slots_[client]);
  }
  return loss;
}

}  // namespace exemplars::kmedoids::capacitated
