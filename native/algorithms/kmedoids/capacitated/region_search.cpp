#include "algorithms/kmedoids/capacitated/region_search.h"

#include <cmath>

#include "core/deadline.h"

namespace exemplars::kmedoids::capacitated {
namespace {

// Searches of the whole problem that run side by side. Fixed, so that threads do not matter.
constexpr Index kWholeSearchCount = 2;
// The work of one grows with the problem by at most this factor.
constexpr double kMaxWorkGrowth = 10;
// Sweeps end once this many in a row have lowered the loss by less than a share.
constexpr Index kMaxIdleSweeps = 2;
constexpr double kMinSweepGain = 1e-4;

// A search keeps its best allocation at the deadline, which the next cancellation check raises
// again.
void runUntilDeadline(FunctionRef<void()> run) {
  try {
    run();
  } catch (const DeadlineExceeded&) {
    return;
  }
}

// Appends `count` of the items, at ranks that are spread evenly on a logarithmic scale.
void drawByRank(const Items& items, Index count, Random& random, Items& output) {
  const Index size = std::ssize(items);
  for (Index draw = 0, rank = -1; draw < std::min(count, size); ++draw) {
    const auto target = static_cast<Index>(std::pow(size, (draw + random.uniform()) / count));
    rank = count >= size ? draw : std::min(std::max(target - 1, rank + 1), size - count + draw);
    output.push_back(items[rank]);
  }
}

}  // namespace

RegionSearch::RegionSearch(Context& context, const Model& model, Items sites,
                           const CapacityTuning& tuning, Random& random)
    : context_(context),
      model_(model),
      tuning_(tuning),
      random_(random),
      k_(std::ssize(sites)),
      sites_(std::move(sites)),
      slots_(model.clients.size()),
      prices_(k_),
      costs_(model.clients.size()) {
  const Index clientCount = std::ssize(model.clients);
  const double poolSize = std::min(getPoolSize(clientCount, k_), std::ssize(model.candidates));
  const double searchValues = k_ * (clientCount + poolSize + 2.0 * k_) + 8.0 * clientCount;
  context.reserveMemory(sizeof(double) * (clientCount * poolSize + searchValues),
                        "the costs of the search under capacities");
}

Index RegionSearch::getPoolSize(Index clientCount, Index slotCount) const {
  return std::max(tuning_.maxPoolCosts / clientCount,
                  tuning_.minPoolSize + tuning_.poolSizePerSlot * slotCount);
}

Allocation RegionSearch::getAllocation() const {
  Allocation result{sites_, slots_, 0, 0};
  std::vector<double> loads(k_);
  for (std::size_t client = 0; client < slots_.size(); ++client) {
    result.loss += costs_[client];
    loads[slots_[client]] += model_.demands[model_.clients[client]];
  }
  for (Index slot = 0; slot < k_; ++slot)
    result.overload += std::max(loads[slot] - model_.capacities[sites_[slot]], 0.0);
  return result;
}

RegionSearch::Region RegionSearch::createWholeRegion() const {
  return {tiles::createIndexRange(k_), tiles::createIndexRange(std::ssize(slots_)), sites_};
}

Instance RegionSearch::createInstance(const Region& region) const {
  return model_.createInstance(context_, tiles::selectItems(model_.clients, region.clients),
                               region.pool);
}

Allocation RegionSearch::getLocalAllocation(const Region& region, const Instance& instance) const {
  std::vector<std::int32_t> localSlots(k_), slots;
  for (std::int32_t i = 0; i < std::ssize(region.slots); ++i) localSlots[region.slots[i]] = i;
  for (const Index client : region.clients) slots.push_back(localSlots[slots_[client]]);
  return instance.createAllocation(tiles::createIndexRange(std::ssize(region.slots)),
                                   std::move(slots));
}

void RegionSearch::storeAllocation(const Region& region, const Instance& instance,
                                   const Allocation& local) {
  for (std::size_t i = 0; i < region.slots.size(); ++i)
    sites_[region.slots[i]] = region.pool[local.sites[i]];
  for (Index i = 0; i < std::ssize(region.clients); ++i) {
    slots_[region.clients[i]] = static_cast<std::int32_t>(region.slots[local.slots[i]]);
    costs_[region.clients[i]] = instance.costs(i, local.sites[local.slots[i]]);
  }
}

Allocation RegionSearch::createGreedyAllocation() const {
  const Region whole = createWholeRegion();
  const Instance instance = createInstance(whole);
  Items clients = whole.clients;
  std::ranges::stable_sort(clients, std::greater{},
                           [&](Index client) { return instance.demands[client]; });
  std::vector<double> rooms = instance.capacities;
  std::vector<std::int32_t> slots(clients.size());
  for (const Index client : clients) {
    context_.throwIfCancelled();
    const double demand = instance.demands[client];
    double minCost = kInfinity;
    for (std::int32_t slot = 0; slot < k_; ++slot) {
      if (instance.costs(client, slot) >= minCost || demand > rooms[slot]) continue;
      minCost = instance.costs(client, slot);
      slots[client] = slot;
    }
    rooms[slots[client]] -= demand;
  }
  Allocation result = instance.createAllocation(whole.slots, std::move(slots));
  result.sites = sites_;
  return result;
}

void RegionSearch::assignClients() {
  const Region whole = createWholeRegion();
  const Instance instance = createInstance(whole);
  SiteSearch search(context_, instance, {whole.slots}, tuning_, Random(random_.bits()));
  search.assignClients(whole.slots);
  prices_ = search.prices();
  storeAllocation(whole, instance, search.best());
}

void RegionSearch::setAllocation(const Allocation& allocation) {
  sites_ = allocation.sites;
  const Region whole = createWholeRegion();
  storeAllocation(whole, createInstance(whole), {whole.slots, allocation.slots});
}

void RegionSearch::locateCandidates() {
  const Items& candidates = model_.candidates;
  const Items positions = findSortedPositions(candidates, sites_);
  // For each thread and candidate, the least distance from a site, and its slot.
  using Nearest = std::pair<double, Index>;
  std::vector<std::vector<Nearest>> nearest(context_.threads());
  siteDistances_.resize(k_, k_);
  context_.parallelFor(k_, [&](Index slot, int thread) {
    std::vector<double> row(candidates.size());
    model_.space.computePartialRow(context_, sites_[slot], candidates, row.data());
    nearest[thread].resize(candidates.size(), {kInfinity, k_});
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!(row[i] >= 0)) row[i] = kInfinity;  // The caller may be overwriting the input.
      nearest[thread][i] = std::min(nearest[thread][i], {row[i], slot});
    }
    for (Index other = 0; other < k_; ++other) siteDistances_(slot, other) = row[positions[other]];
  });
  std::erase(nearest, std::vector<Nearest>{});
  std::vector<bool> isOpen(candidates.size());
  for (const Index position : positions) isOpen[position] = true;
  std::vector<std::vector<Nearest>> keyed(k_);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    Nearest best = nearest[0][i];
    for (const std::vector<Nearest>& part : nearest) best = std::min(best, part[i]);
    if (!isOpen[i]) keyed[best.second].emplace_back(best.first, candidates[i]);
  }
  candidates_.assign(k_, {});
  context_.parallelFor(k_, [&](Index slot, int) {
    std::ranges::sort(keyed[slot]);
    for (const auto& [distance, item] : keyed[slot]) candidates_[slot].push_back(item);
  });
}

// Each part is a random slot, and the nearest that no earlier part has.
std::vector<Items> RegionSearch::partitionSlots() {
  Items remaining = tiles::createIndexRange(k_);
  std::vector<Items> parts;
  for (Index partsLeft = ceilDiv(k_, tuning_.regionSlots); partsLeft > 0; --partsLeft) {
    const Index seed = remaining[random_.below(std::ssize(remaining))];
    std::ranges::sort(remaining, std::greater{},
                      [&](Index slot) { return std::pair(siteDistances_(seed, slot), slot); });
    const auto first = remaining.end() - std::ssize(remaining) / partsLeft;
    parts.emplace_back(first, remaining.end());
    remaining.erase(first, remaining.end());
  }
  return parts;
}

std::vector<RegionSearch::Region> RegionSearch::createRegions(const std::vector<Items>& parts) {
  std::vector<Region> regions;
  Items regionOfSlot(k_);
  for (const Items& slots : parts) {
    for (const Index slot : slots) regionOfSlot[slot] = std::ssize(regions);
    regions.push_back({slots, {}, tiles::selectItems(sites_, slots)});
  }
  for (Index client = 0; client < std::ssize(slots_); ++client)
    regions[regionOfSlot[slots_[client]]].clients.push_back(client);
  std::erase_if(regions, [](const Region& region) { return region.clients.empty(); });
  for (Region& region : regions) {
    // The slots with few candidates come first, and leave their share to the others.
    Items slots = region.slots;
    std::ranges::stable_sort(slots, {}, [&](Index slot) { return candidates_[slot].size(); });
    const Index size = getPoolSize(std::ssize(region.clients), std::ssize(slots));
    for (Index i = 0; i < std::ssize(slots); ++i) {
      const Index count = (size - std::ssize(region.pool)) / (std::ssize(slots) - i);
      drawByRank(candidates_[slots[i]], count, random_, region.pool);
    }
  }
  return regions;
}

void RegionSearch::searchWhole() {
  const Region whole = createRegions({tiles::createIndexRange(k_)})[0];
  const Instance instance = createInstance(whole);
  const std::uint64_t seed = random_.bits();
  const Index maxFailures = tuning_.failuresPerSlot * k_;
  const double maxWork = std::clamp(tuning_.workPerClientSlot * k_ * slots_.size(),
                                    tuning_.maxWholeWork, kMaxWorkGrowth * tuning_.maxWholeWork);
  // A large problem spends its work on the first descent, which is the same in every search.
  const Index searchCount = maxWork > tuning_.maxWholeWork ? 1 : kWholeSearchCount;
  std::vector<Allocation> results(searchCount, getLocalAllocation(whole, instance));
  const std::vector<double> startPrices = prices_;
  const auto runSearch = [&](Index i, int) {
    SiteSearch search(context_, instance, results[i], tuning_, Random(seed, i));
    search.prices() = startPrices;
    runUntilDeadline([&] {
      k_ > tuning_.maxRoundedSlots ? search.runFractional(maxFailures, maxWork)
                                   : search.run(maxFailures, maxWork);
    });
    results[i] = search.best();
    if (i == 0) prices_ = search.prices();
  };
  runUntilDeadline([&] { context_.parallelFor(searchCount, runSearch); });
  storeAllocation(whole, instance, *std::ranges::min_element(results, &Allocation::isBetterThan));
}

// Regions share no slot, client or candidate.
void RegionSearch::sweepRegions() {
  const std::vector<Region> regions = createRegions(partitionSlots());
  const std::uint64_t seed = random_.bits();
  context_.parallelFor(std::ssize(regions), [&](Index i, int) {
    const Region& region = regions[i];
    const Instance instance = createInstance(region);
    const Allocation start = getLocalAllocation(region, instance);
    if (!instance.canHoldDemand(start.sites)) return;
    SiteSearch search(context_, instance, start, tuning_, Random(seed, i));
    std::ranges::transform(region.slots, search.prices().begin(),
                           [&](Index slot) { return prices_[slot]; });
    runUntilDeadline([&] {
      search.run(tuning_.regionFailuresPerSlot * std::ssize(region.slots),
                 tuning_.maxSweepWork / std::ssize(regions));
    });
    storeAllocation(region, instance, search.best());
  });
}

Index RegionSearch::run() {
  context_.reportProgress("swapping", 0);
  locateCandidates();
  searchWhole();
  const bool hasAllCandidates =
      std::ssize(model_.candidates) <= getPoolSize(std::ssize(slots_), k_);
  const Index maxSweeps = hasAllCandidates && k_ <= tuning_.regionSlots ? 0 : tuning_.maxSweeps;
  Index sweep = 0;
  for (Index idleCount = 0; sweep < maxSweeps && idleCount < kMaxIdleSweeps; ++sweep) {
    context_.reportProgress("swapping", (sweep + 1.0) / (maxSweeps + 1.0));
    Allocation threshold = getAllocation();
    threshold.loss *= 1 - kMinSweepGain;
    locateCandidates();
    sweepRegions();
    idleCount = getAllocation().isBetterThan(threshold) ? 0 : idleCount + 1;
  }
  context_.throwIfCancelled();
  return sweep + 1;
}

}  // namespace exemplars::kmedoids::capacitated
