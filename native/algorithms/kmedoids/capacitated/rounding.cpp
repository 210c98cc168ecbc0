#include "algorithms/kmedoids/capacitated/rounding.h"

namespace exemplars::kmedoids::capacitated {
namespace {

// A site's penalty is its price plus a surcharge. After each descent, an overloaded site's
// surcharge grows by a random factor in this range. If there is none, all shrink.
constexpr double kMinGrowth = 1.3, kMaxGrowth = 2.7, kSurchargeDecay = 0.3;
// The first surcharge for a mean demand, as a share of the highest reduced cost in use.
constexpr double kFirstSurcharge = 0.5;
// Surcharges stay within this factor of the first.
constexpr double kMaxSurchargeRatio = 1e9;
// Only guards against cycling by rounding errors.
constexpr int kMaxDescentSweeps = 100;

}  // namespace

Allocation Rounding::run(const std::vector<double>& prices, const Effort& effort, Random& random) {
  const Items& sites = fractional_.sites();
  const Index k = std::ssize(sites);
  slots_ = fractional_.slots();
  computeExcesses();
  const double scale = selectPairs(prices, effort);
  createMovers();
  minGain_ = 1e-9 * scale;
  lossChange_ = 0;

  const double firstSurcharge =
      instance_.totalDemand > 0
          ? kFirstSurcharge * scale * instance_.clientCount() / instance_.totalDemand
          : 0;
  std::vector<double> surcharges(k, firstSurcharge);
  std::vector<std::int32_t> bestSlots = slots_;
  std::pair best(kInfinity, kInfinity);
  penalties_.resize(k);
  for (Index round = 0;; ++round) {
    double overload = 0;
    for (const double excess : excesses_) overload += std::max(excess, 0.0);
    if (std::pair(overload, lossChange_) < best) {
      best = {overload, lossChange_};
      for (const Mover& mover : movers_) bestSlots[mover.client] = mover.slot;
    }
    if (round == effort.rounds || movers_.empty()) break;
    for (Index slot = 0; slot < k; ++slot) {
      double& surcharge = surcharges[slot];
      if (round > 0 && overload == 0) surcharge *= kSurchargeDecay;
      if (round > 0 && excesses_[slot] > 0)
        surcharge *= kMinGrowth + (kMaxGrowth - kMinGrowth) * random.uniform();
      penalties_[slot] = prices[slot] + surcharge;
    }
    if (const double highest = std::ranges::max(surcharges);
        highest > kMaxSurchargeRatio * firstSurcharge) {
      for (double& surcharge : surcharges)
        surcharge = std::max(surcharge / kMaxGrowth, firstSurcharge);
    }
    descend();
  }
  return instance_.createAllocation(sites, std::move(bestSlots));
}

Allocation Rounding::evictOverload(Allocation allocation) {
  const Index k = std::ssize(allocation.sites);
  slots_ = std::move(allocation.slots);
  computeExcesses();
  std::vector<Items> clusters(k);
  for (Index client = 0; client < instance_.clientCount(); ++client)
    clusters[slots_[client]].push_back(client);
  for (Index from = 0; from < k; ++from) {
    while (excesses_[from] > 0) {
      Pair best{kInfinity, -1, 0};
      for (const Index client : clusters[from]) {
        context_.throwIfCancelled();
        const double *costs = fractional_.getSlotCosts(client), demand = instance_.demands[client];
        if (slots_[client] != from || demand == 0) continue;
        for (std::int32_t to = 0; to < k; ++to) {
          const double cost = (costs[to] - costs[from]) / std::min(demand, excesses_[from]);
          if (excesses_[to] + demand <= 0 && cost < best.reducedCost)
            best = {cost, static_cast<std::int32_t>(client), to};
        }
      }
      if (best.client < 0) break;
      slots_[best.client] = best.slot;
      excesses_[from] -= instance_.demands[best.client];
      excesses_[best.slot] += instance_.demands[best.client];
    }
  }
  return instance_.createAllocation(std::move(allocation.sites), slots_);
}

void Rounding::computeExcesses() {
  excesses_.clear();
  for (const Index site : fractional_.sites()) excesses_.push_back(-instance_.capacities[site]);
  for (Index client = 0; client < instance_.clientCount(); ++client)
    excesses_[slots_[client]] += instance_.demands[client];
}

// Lists the pairs by client, without each client's present slot. Returns a positive scale of costs.
double Rounding::selectPairs(const std::vector<double>& prices, const Effort& effort) {
  const Index k = std::ssize(prices);
  double limit = effort.maxReducedCost;
  const auto keepLowest = [&] {
    const auto last = pairs_.begin() + effort.maxPairs;
    std::ranges::nth_element(pairs_, last, {}, [](const Pair& pair) {
      return std::tuple(pair.reducedCost, pair.client, pair.slot);
    });
    limit = last->reducedCost;
    pairs_.erase(last, pairs_.end());
  };
  pairs_.clear();
  for (std::int32_t client = 0; client < instance_.clientCount(); ++client) {
    context_.throwIfCancelled();
    const double *costs = fractional_.getSlotCosts(client), demand = instance_.demands[client];
    const double ownCost = costs[slots_[client]] + prices[slots_[client]] * demand;
    for (std::int32_t slot = 0; slot < k; ++slot) {
      const double reducedCost = costs[slot] + prices[slot] * demand - ownCost;
      if (reducedCost < limit && slot != slots_[client])
        pairs_.push_back({reducedCost, client, slot});
    }
    if (std::ssize(pairs_) > 4 * effort.maxPairs) keepLowest();
  }
  if (std::ssize(pairs_) > effort.maxPairs) keepLowest();
  if (limit < effort.maxReducedCost) {
    std::ranges::sort(pairs_, {},
                      [](const Pair& pair) { return std::pair(pair.client, pair.slot); });
  }
  work += 2.0 * instance_.clientCount() * (k + 4);
  double scale = 0;
  for (const Pair& pair : pairs_) {
    if (pair.reducedCost < instance_.penalty / 2) scale = std::max(scale, pair.reducedCost);
  }
  return scale > 0 ? scale : 1;
}

void Rounding::createMovers() {
  movers_.clear();
  options_.clear();
  members_.resize(excesses_.size());
  for (auto& members : members_) members.clear();
  for (const Pair& pair : pairs_) {
    const double* costs = fractional_.getSlotCosts(pair.client);
    if (movers_.empty() || movers_.back().client != pair.client) {
      const std::int32_t slot = slots_[pair.client];
      const auto begin = static_cast<std::int32_t>(options_.size());
      members_[slot].push_back(static_cast<std::int32_t>(movers_.size()));
      movers_.push_back(
          {pair.client, slot, begin, begin + 1, instance_.demands[pair.client], costs[slot]});
      options_.push_back({costs[slot], slot});
    }
    options_.push_back({costs[pair.slot], pair.slot});
    ++movers_.back().end;
  }
}

inline double Rounding::getPenaltyChange(std::int32_t slot, double loadChange) const {
  const double excess = excesses_[slot];
  return penalties_[slot] * (std::max(excess + loadChange, 0.0) - std::max(excess, 0.0));
}

// Makes the first move of this mover that lowers the penalised loss, and says if there was one.
bool Rounding::improveMover(std::int32_t index) {
  const Mover& mover = movers_[index];
  const double relief = getPenaltyChange(mover.slot, -mover.demand);
  for (const Option option : std::span(options_).subspan(mover.begin, mover.end - mover.begin)) {
    if (option.slot == mover.slot) continue;
    const double costChange = option.cost - mover.cost;
    if (costChange + relief + getPenaltyChange(option.slot, mover.demand) < -minGain_) {
      applyShift(index, option);
      return true;
    }
    // One of the two shifts of an improving exchange gains on its own, and is tried as the first.
    if (costChange + relief >= 0) continue;
    for (const std::int32_t otherIndex : members_[option.slot]) {
      const Mover& other = movers_[otherIndex];
      const double exchanged = mover.demand - other.demand;
      const double shared = costChange - other.cost + getPenaltyChange(option.slot, exchanged);
      work += 3.0 * (other.end - other.begin);
      for (const Option next : std::span(options_).subspan(other.begin, other.end - other.begin)) {
        if (shared + next.cost + relief >= 0 || next.slot == option.slot) continue;
        const double penaltyChange = next.slot == mover.slot
                                         ? getPenaltyChange(mover.slot, -exchanged)
                                         : relief + getPenaltyChange(next.slot, other.demand);
        if (shared + next.cost + penaltyChange >= -minGain_) continue;
        applyShift(otherIndex, next);
        applyShift(index, option);
        return true;
      }
    }
  }
  return false;
}

void Rounding::applyShift(std::int32_t index, Option option) {
  Mover& mover = movers_[index];
  std::erase(members_[mover.slot], index);
  members_[option.slot].push_back(index);
  excesses_[mover.slot] -= mover.demand;
  excesses_[option.slot] += mover.demand;
  lossChange_ += option.cost - mover.cost;
  mover.slot = option.slot;
  mover.cost = option.cost;
}

void Rounding::descend() {
  const auto count = static_cast<std::int32_t>(movers_.size());
  Index stepsLeft = Index{kMaxDescentSweeps} * count;
  for (std::int32_t index = 0, failures = 0; failures < count && stepsLeft-- > 0;) {
    context_.throwIfCancelled();
    failures = improveMover(index) ? 0 : failures + 1;
    work += 4.0 * (movers_[index].end - movers_[index].begin);
    if (++index == count) index = 0;
  }
}

}  // namespace exemplars::kmedoids::capacitated
