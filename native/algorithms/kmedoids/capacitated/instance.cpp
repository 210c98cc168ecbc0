#include "algorithms/kmedoids/capacitated/instance.h"

#include <cmath>

#include "core/error.h"
#include "core/summary.h"

namespace exemplars::kmedoids::capacitated {
namespace {

// So that demands of 0.1, 0.1 and 0.1 fit a capacity of 0.3.
constexpr double kCapacityTolerance = 1e-12;
// One task fills this many columns, which share cache lines.
constexpr Index kColumnsPerTask = 8;

// Keeps sums of costs finite, and is above any penalty.
constexpr double kMaxPairCost = 1e299;

Error createPairCostError(Index client, Index site, double cost) {
  return {"ERR_OUT_OF_RANGE", "capacities: weight × distance is " + formatNumber(cost) +
                                  " from item " + formatNumber(site) + " to item " +
                                  formatNumber(client) + "; expected at most " +
                                  formatNumber(kMaxPairCost)};
}

// 0 unless all demands are whole numbers whose sums are exact.
double findCommonDivisor(const std::vector<double>& demands, double total) {
  if (total >= 0x1p53) return 0;
  std::int64_t divisor = 0;
  for (const double demand : demands) {
    if (demand != std::floor(demand)) return 0;
    divisor = std::gcd(divisor, static_cast<std::int64_t>(demand));
  }
  return static_cast<double>(divisor);
}

}  // namespace

bool Instance::canHoldDemand(const Items& sites) const {
  double total = 0;
  for (const Index site : sites) total += capacities[site];
  return total >= totalDemand;
}

Allocation Instance::createAllocation(Items sites, std::vector<std::int32_t> slots) const {
  Allocation result{std::move(sites), std::move(slots), 0, 0};
  std::vector<double> loads(result.sites.size());
  for (Index client = 0; client < clientCount(); ++client) {
    result.loss += costs(client, result.sites[result.slots[client]]);
    loads[result.slots[client]] += demands[client];
  }
  for (std::size_t slot = 0; slot < loads.size(); ++slot)
    result.overload += std::max(loads[slot] - capacities[result.sites[slot]], 0.0);
  return result;
}

Model::Model(const Space& space, Items candidates, Items fixed, std::span<const double> rawDemands,
             std::span<const double> rawCapacities)
    : space(space),
      candidates(candidates.empty() ? tiles::createIndexRange(space.size())
                                    : std::move(candidates)),
      fixed(std::move(fixed)) {
  const double* rawWeights = space.traits().weights;
  for (Index item = 0; item < space.size(); ++item) {
    // The caller may be overwriting them.
    const double weight = rawWeights ? rawWeights[item] : 1;
    weights.push_back(weight > 0 && weight <= kMaxWeight ? weight : 0);
    demands.push_back(rawDemands.empty() ? weights[item] : rawDemands[item]);
    if (weights[item] > 0 || demands[item] > 0) clients.push_back(item);
    totalDemand += demands[item];
  }
  validateTotalWeight(std::reduce(weights.begin(), weights.end()));
  const double divisor = findCommonDivisor(demands, totalDemand);
  for (Index item = 0; item < space.size(); ++item) {
    const double capacity =
        std::min(rawCapacities[rawCapacities.size() == 1 ? 0 : item], totalDemand);
    capacities.push_back(divisor > 0 ? capacity - std::fmod(capacity, divisor)
                                     : capacity * (1 + kCapacityTolerance));
  }
}

Instance Model::createInstance(Context& context, const Items& clientItems,
                               const Items& siteItems) const {
  const Index clientCount = std::ssize(clientItems), siteCount = std::ssize(siteItems);
  Instance instance{Matrix<double>(clientCount, siteCount), {}, {}, {}, 0, penalty};
  for (const Index item : clientItems) {
    instance.demands.push_back(demands[item]);
    instance.totalDemand += demands[item];
  }
  for (const Index item : siteItems) {
    instance.capacities.push_back(capacities[item]);
    instance.isFixed.push_back(std::ranges::binary_search(fixed, item));
  }
  context.parallelForRanges(siteCount, kColumnsPerTask, [&](Index first, Index count) {
    Matrix<double> rows(count, clientCount);
    for (Index i = 0; i < count; ++i) {
      context.throwIfCancelled();
      space.computePartialRow(context, siteItems[first + i], clientItems, &rows(i, 0));
    }
    for (Index client = 0; client < clientCount; ++client) {
      for (Index i = 0; i < count; ++i) {
        const double distance = space.unscale(rows(i, client));
        const double cost =
            distance < kInfinity ? weights[clientItems[client]] * distance : penalty;
        if (!(cost <= kMaxPairCost))
          throw createPairCostError(clientItems[client], siteItems[first + i], cost);
        instance.costs(client, first + i) = cost;
      }
    }
  });
  return instance;
}

Items findSortedPositions(const Items& sorted, const Items& items) {
  Items positions;
  for (const Index item : items)
    positions.push_back(std::ranges::lower_bound(sorted, item) - sorted.begin());
  return positions;
}

}  // namespace exemplars::kmedoids::capacitated
