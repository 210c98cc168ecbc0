#include "algorithms/kmedoids/capacitated/site_search.h"

#include <cmath>

namespace exemplars::kmedoids::capacitated {
namespace {

// Rounding is random, so promising sites get this many attempts.
constexpr int kMaxVisits = 3;
constexpr std::size_t kMaxRememberedVisits = 1 << 20;
// The pairs that rounding considers for each slot, and the factor by which both they and its rounds
// grow in each further attempt at a first assignment.
constexpr Index kPairsPerSlot = 16, kEffortGrowth = 4;
constexpr int kMaxAttempts = 4;
// The share of steps that move a site within its cluster.
constexpr double kLocalMoveShare = 0.5;
// Each cheaper site for a client is passed over with this probability.
constexpr double kSkipProbability = 0.3;
// A distant move takes the best of this many draws, and of one more for each so many slots.
constexpr Index kMinDraws = 2, kSlotsPerDraw = 8;
// A descent ends once a step gains less than this share of one cluster's loss, or once so many such
// steps would not reach the threshold.
constexpr double kMinDescentGain = 1e-3, kMaxExtrapolatedSteps = 8;
// Smaller changes of the loss may be rounding errors.
constexpr double kMinRelativeGain = 1e-12;

std::uint64_t hashSites(const Items& sites) {
  std::uint64_t hash = 0;
  for (const Index site : sites) hash += Random(site).bits();
  return hash;
}

// With equal demands no client is split, so the fractional assignment needs no rounding.
bool attainsLoss(const Allocation& allocation, double fractionalLoss) {
  return allocation.overload == 0 && allocation.loss <= fractionalLoss * (1 + kMinRelativeGain);
}

}  // namespace

SiteSearch::SiteSearch(Context& context, const Instance& instance, Allocation start,
                       const CapacityTuning& tuning, Random random)
    : context_(context),
      instance_(instance),
      tuning_(tuning),
      random_(random),
      k_(std::ssize(start.sites)),
      fractional_(context, instance, k_),
      rounding_(context, instance, fractional_),
      best_(std::move(start)),
      prices_(k_) {
  if (k_ <= tuning.maxRoundedSlots) return;
  const double count =
      std::ranges::count_if(instance.demands, [](double demand) { return demand > 0; });
  for (const double demand : instance.demands) {
    if (demand > 0)
      reserve_ += tuning.reserveShare * std::abs(demand - instance.totalDemand / count) / count;
  }
}

void SiteSearch::offer(const Allocation& allocation) {
  if (allocation.isBetterThan(best_)) best_ = allocation;
}

void SiteSearch::assignClients(const Items& sites) {
  const double fractionalLoss = fractional_.solve(sites, prices_, reserve_);
  Allocation result = instance_.createAllocation(sites, fractional_.slots());
  if (attainsLoss(result, fractionalLoss)) return offer(result);
  Rounding::Effort effort{kInfinity, kPairsPerSlot * k_, tuning_.penaltyRounds};
  const double workLimit = work() + tuning_.maxWholeWork / kEffortGrowth;
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    effort.rounds *= 2;
    Allocation rounded = rounding_.run(prices_, effort, random_);
    if (rounded.overload > 0) rounded = rounding_.evictOverload(std::move(rounded));
    if (rounded.isBetterThan(result)) result = std::move(rounded);
    if (result.overload == 0 || work() > workLimit) break;
    effort.maxPairs *= kEffortGrowth;
  }
  offer(result);
}

void SiteSearch::searchFrom(const Items& sites) {
  if (instance_.canHoldDemand(sites)) descend(sites, {{}, {}, best_.loss, best_.overload});
}

Allocation SiteSearch::round(double fractionalLoss, const Allocation& threshold) {
  if (isFractional_) return {fractional_.sites(), fractional_.slots(), fractionalLoss, 0};
  const double gap = threshold.overload > 0 ? kInfinity : threshold.loss - fractionalLoss;
  Allocation result = instance_.createAllocation(fractional_.sites(), fractional_.slots());
  if (!attainsLoss(result, fractionalLoss))
    result = rounding_.run(prices_, {gap, kPairsPerSlot * k_, tuning_.penaltyRounds}, random_);
  offer(result);
  return result;
}

// Returns the best allocation on the way, or else `threshold`, which has no sites.
Allocation SiteSearch::descend(Items sites, Allocation threshold) {
  if (visits_.size() > kMaxRememberedVisits) visits_.clear();
  for (double previousLoss = kInfinity;;) {
    const auto [entry, isNew] = visits_.try_emplace(hashSites(sites));
    Visit& visit = entry->second;
    const auto isPromising = [&] {
      return threshold.overload > 0 || visit.fractionalLoss < threshold.loss;
    };
    if (!isNew && (visit.count >= kMaxVisits || !isPromising())) return threshold;
    ++visit.count;
    visit.fractionalLoss = fractional_.solve(sites, prices_, isFractional_ ? reserve_ : 0);
    bool isImproved = false;
    if (isPromising()) {
      Allocation rounded = round(visit.fractionalLoss, threshold);
      isImproved = rounded.isBetterThan(threshold);
      if (isImproved) threshold = std::move(rounded);
    }
    const double loss = visit.fractionalLoss, gain = std::exchange(previousLoss, loss) - loss;
    const bool isSlow = gain > 0 && gain < kMinDescentGain * loss / k_;
    const bool isHopeless = !isPromising() && loss - kMaxExtrapolatedSteps * gain > threshold.loss;
    if (isSlow || isHopeless || work() > maxWork_) return threshold;
    if (!recentre(sites, isImproved ? threshold.slots : fractional_.slots())) return threshold;
    if (isImproved && !isFractional_) {
      // Rounding may not find this assignment again.
      threshold = instance_.createAllocation(sites, std::move(threshold.slots));
      offer(threshold);
    }
  }
}

// Moves each site to the cheapest that can take its clients, and says if any moved.
bool SiteSearch::recentre(Items& sites, const std::vector<std::int32_t>& slots) {
  const Index siteCount = instance_.siteCount();
  clusterCosts_.setZero(k_, siteCount);
  std::vector<double> loads(k_);
  for (Index client = 0; client < instance_.clientCount(); ++client) {
    context_.throwIfCancelled();
    const double* costs = instance_.costs.data() + client * siteCount;
    double* sums = &clusterCosts_(slots[client], 0);
#pragma omp simd
    for (Index site = 0; site < siteCount; ++site) sums[site] += costs[site];
    loads[slots[client]] += instance_.demands[client];
  }
  work_ += (0.4 * instance_.clientCount() + k_) * siteCount;
  bool hasMoved = false;
  for (Index slot = 0; slot < k_; ++slot) {
    Index& current = sites[slot];
    if (instance_.isFixed[current]) continue;
    const double minCapacity = std::min(loads[slot], instance_.capacities[current]);
    const double* sums = &clusterCosts_(slot, 0);
    double minCost = sums[current] * (1 - kMinRelativeGain);
    for (Index site = 0; site < siteCount; ++site) {
      if (!(sums[site] < minCost) || instance_.capacities[site] < minCapacity) continue;
      if (std::ranges::count(sites, site) > 0) continue;
      const Index previous = std::exchange(current, site);
      if (!instance_.canHoldDemand(sites)) {
        current = previous;
        continue;
      }
      minCost = sums[site];
      hasMoved = true;
    }
  }
  return hasMoved;
}

// One that pays much for each unit of demand, or that no open site reaches.
Index SiteSearch::drawCostlyClient(const Allocation& current) {
  const auto getPayment = [&](Index client) {
    const Index slot = current.slots[client];
    return instance_.costs(client, current.sites[slot]) + prices_[slot] * instance_.demands[client];
  };
  const Index drawCount =
      current.loss < instance_.penalty ? kMinDraws + k_ / kSlotsPerDraw : instance_.clientCount();
  Index best = random_.below(instance_.clientCount());
  for (Index draw = random_.below(drawCount); draw > 0; --draw) {
    const Index client = random_.below(instance_.clientCount());
    if (getPayment(client) > getPayment(best)) best = client;
  }
  return best;
}

// A closed site that is cheap for this client.
Index SiteSearch::drawSiteNear(Index client, const Items& sites) {
  const Index siteCount = instance_.siteCount(), offset = random_.below(siteCount);
  Index best = -1;
  for (Index i = 0; i < siteCount; ++i) {
    const Index site = i + offset - (i + offset < siteCount ? 0 : siteCount);
    if (best >= 0 && (instance_.costs(client, site) >= instance_.costs(client, best) ||
                      random_.uniform() < kSkipProbability))
      continue;
    if (std::ranges::count(sites, site) == 0) best = site;
  }
  work_ += 2.0 * siteCount;
  return best;
}

void SiteSearch::moveSite(Items& sites, const Allocation& current) {
  const auto drawSlot = [&] {
    for (;;) {
      const Index slot = random_.below(k_);
      if (!instance_.isFixed[sites[slot]]) return slot;
    }
  };
  Index client = random_.below(instance_.clientCount()), slot = current.slots[client];
  if (instance_.isFixed[sites[slot]] || random_.uniform() >= kLocalMoveShare) {
    client = drawCostlyClient(current);
    std::vector<double> loads(k_);
    for (Index j = 0; j < instance_.clientCount(); ++j)
      loads[current.slots[j]] += instance_.demands[j];
    slot = drawSlot();
    for (Index draw = random_.below(kMinDraws + k_ / kSlotsPerDraw); draw > 0; --draw) {
      const Index other = drawSlot();
      if (std::pair(prices_[other], loads[other]) < std::pair(prices_[slot], loads[slot]))
        slot = other;
    }
  }
  sites[slot] = drawSiteNear(client, sites);
}

// Returns the best allocation that it accepted.
Allocation SiteSearch::iterate(Allocation current, Index maxFailures) {
  const bool canMove =
      instance_.siteCount() > k_ && std::ranges::count(instance_.isFixed, true) < k_;
  Allocation best = current;
  // Steps that find nothing new move more sites at once.
  Index repeatCount = 0;
  for (Index failures = 0; failures < maxFailures && work() < maxWork_; ++failures) {
    context_.throwIfCancelled();
    if (best.loss == 0 && best.overload == 0) break;
    Items sites = current.sites;
    for (Index move = random_.below(std::min(repeatCount, k_) + 1); canMove && move >= 0; --move)
      moveSite(sites, current);
    const std::size_t visitCount = visits_.size();
    const double margin = -tuning_.acceptanceTemperature * std::log(1 - random_.uniform()) / k_;
    Allocation next = instance_.canHoldDemand(sites)
                          ? descend(sites, {{}, {}, current.loss * (1 + margin), current.overload})
                          : Allocation{};
    repeatCount = visits_.size() == visitCount ? repeatCount + 1 : 0;
    if (next.sites.empty()) continue;
    current = std::move(next);
    if (!current.isBetterThan({{}, {}, best.loss * (1 - kMinRelativeGain), best.overload}))
      continue;
    best = current;
    failures = 0;
  }
  return best;
}

void SiteSearch::run(Index maxFailures, double maxWork) {
  maxWork_ = maxWork;
  searchFrom(Items(best_.sites));
  iterate(best_, maxFailures);
  maxWork_ = kInfinity;
}

void SiteSearch::runFractional(Index maxFailures, double maxWork) {
  maxWork_ = maxWork;
  isFractional_ = true;
  const Allocation start = descend(best_.sites, {});
  const Items sites = start.sites.empty() ? best_.sites : iterate(start, maxFailures).sites;
  maxWork_ = kInfinity;
  isFractional_ = false;
  assignClients(sites);
}

}  // namespace exemplars::kmedoids::capacitated
