#include "algorithms/kmedoids/bound/relaxation.h"

#include <cmath>

#include "core/sums.h"

namespace exemplars::kmedoids {
namespace {

struct Schedule {
  VolumeAlgorithm::Options volume;
  Index stepsPerRound;
  // The ascent stalls when this many rounds close less than this share of the remaining gap.
  Index stallRounds;
  double minProgress;
};
constexpr Schedule kRootSchedule{{0.02, 0.3, 10, 0.8}, 30, 8, 0.03};
constexpr Schedule kBranchSchedule{{0.1, 0.1, 10, 0.8}, 30, 2, 0.15};

// Of a client's spread: how far its multiplier may rise in one round, and how near its cap it
// counts as binding.
constexpr double kTrustRadius = 0.25, kBindingSlack = 0.01;
// Caps are raised if that may close this share of the gap.
constexpr double kMinCapGain = 0.25;
// A client's steps are proportional to its spread and this share of its cost.
constexpr double kCostStepShare = 0.2;
// Steps aim this share of the gap above the loss, so that the bound passes the cutoff in finitely
// many.
constexpr double kTargetExcess = 0.1;
// The core grows where the sites outside it cancel this share of a round's gain.
constexpr double kInitialCoreDepth = 4, kCoreGrowth = 1.3, kMaxPricingLoss = 0.5;
// A site that is selected more often than this stays in the core.
constexpr double kMinCoreShare = 1e-3;
constexpr Index kSampledPairs = 32;
// The primal heuristics get this share of the work.
constexpr double kHeuristicShare = 0.25;
// The reported progress is one half after this much work.
constexpr double kHalfProgressWork = 5e8;
// Fewer pairs than this do not repay waking a thread.
constexpr Index kPairsPerTask = 1 << 16;

double sumSavings(const std::int32_t* clients, const double* costs, Index count,
                  const double* multipliers) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Index i = 0; i < count; ++i) {
    const double saving = multipliers[clients[i]] - costs[i];
    sum += saving > 0 ? saving : 0;
  }
  return sum;
}

double sumValues(const std::vector<double>& values) {
  return computeSum(values.data(), std::ssize(values));
}

// A strict order, so that every standard library selects the same.
auto createDescendingOrder(const std::vector<double>& keys) {
  return [&keys](Index a, Index b) { return keys[a] > keys[b] || (keys[a] == keys[b] && a < b); };
}

}  // namespace

Relaxation::Relaxation(Context& context, NeighbourLists& lists, Incumbent& incumbent,
                       const BoundTuning& tuning)
    : context_(context),
      lists_(lists),
      incumbent_(incumbent),
      tuning_(tuning),
      k_(std::ssize(incumbent.sites())),
      savings_(lists.siteCount()),
      openShares_(lists.siteCount()),
      lowerLimits_(lists.clientCount()),
      stepScales_(lists.spreads()),
      coreDepth_(kInitialCoreDepth) {
  for (Index client = 0; client < lists.clientCount(); ++client)
    stepScales_[client] += kCostStepShare * incumbent.costs()[client];
}

void Relaxation::computeSavings(Index siteCount, Index pairCount,
                                FunctionRef<void(Index)> compute) {
  work_ += pairCount + 16.0 * siteCount;
  const auto computeRange = [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) compute(i);
  };
  context_.throwIfCancelled();
  if (pairCount < 2 * kPairsPerTask) return computeRange(0, siteCount);
  context_.parallelForRanges(siteCount, ceilDiv(siteCount, pairCount / kPairsPerTask),
                             computeRange);
}

// Returns the relaxation's value, and sorts the free sites by their savings.
double Relaxation::priceSites(Subproblem& subproblem, const std::vector<double>& multipliers) {
  Items sites = subproblem.openSites;
  sites.insert(sites.end(), subproblem.freeSites.begin(), subproblem.freeSites.end());
  Index pairCount = 0;
  for (const Index site : sites) pairCount += lists_[site].size();
  computeSavings(std::ssize(sites), pairCount, [&](Index i) {
    const Neighbours& list = lists_[sites[i]];
    savings_[sites[i]] =
        sumSavings(list.clients.data(), list.costs.data(), list.size(), multipliers.data());
  });
  std::ranges::sort(subproblem.freeSites, createDescendingOrder(savings_));
  work_ += 64.0 * std::ssize(sites);

  double totalSaving = 0;
  for (const Index site : subproblem.openSites) totalSaving += savings_[site];
  for (const Index site : std::span(subproblem.freeSites).first(k_ - subproblem.openSites.size()))
    totalSaving += savings_[site];
  const double total = sumValues(multipliers), value = total - totalSaving;
  const double bound = incumbent_.correctRounding(value, total + totalSaving);
  if (bound > subproblem.bound) subproblem.bound = bound;
  if (subproblem.bound < incumbent_.getCutoff()) fixSites(subproblem, value, total + totalSaving);
  return value;
}

// Reversing a free site's status exchanges it with the site at the other side of the k-th rank,
// which raises the bound by the difference of their savings.
void Relaxation::fixSites(Subproblem& subproblem, double value, double magnitude) {
  const Items sites = std::exchange(subproblem.freeSites, {});
  const Index missingCount = k_ - std::ssize(subproblem.openSites);
  const double lastSelected = savings_[sites[missingCount - 1]];
  const double firstRejected = savings_[sites[missingCount]];
  for (Index rank = 0; rank < std::ssize(sites); ++rank) {
    const double saving = savings_[sites[rank]];
    const double penalty = rank < missingCount ? saving - firstRejected : lastSelected - saving;
    const double bound = incumbent_.correctRounding(value + penalty, 2 * magnitude);
    if (bound >= incumbent_.getCutoff()) {
      incumbent_.discard(bound);
      if (rank < missingCount) subproblem.openSites.push_back(sites[rank]);
    } else {
      subproblem.freeSites.push_back(sites[rank]);
    }
  }
}

// Succeeds if the bound reaches the cutoff, or only one solution remains.
bool Relaxation::tryDiscard(const Subproblem& subproblem) {
  if (subproblem.bound >= incumbent_.getCutoff()) {
    incumbent_.discard(subproblem.bound);
    return true;
  }
  Items sites = subproblem.openSites;
  if (std::ssize(sites) < k_) {
    if (std::ssize(sites) + std::ssize(subproblem.freeSites) > k_) return false;
    sites.insert(sites.end(), subproblem.freeSites.begin(), subproblem.freeSites.end());
  }
  incumbent_.evaluateLeaf(sites);
  return true;
}

// The sites of the highest savings often all lie in one region. So a site is taken, best first,
// while a sample of its clients has too few sites in the core.
void Relaxation::selectCoreSites(const Subproblem& subproblem,
                                 const std::vector<double>& multipliers) {
  coreSites_ = subproblem.openSites;
  std::vector<std::int32_t> coverCounts(multipliers.size());
  std::vector<bool> isIncumbent(lists_.siteCount());
  for (const Index site : incumbent_.sites()) isIncumbent[site] = true;
  const auto isNeeded = [&](const Neighbours& list) {
    double shortage = 0;
    for (Index i = 0, step = list.size() / kSampledPairs + 1; i < list.size(); i += step) {
      const std::int32_t client = list.clients[i];
      shortage +=
          std::max(multipliers[client] - list.costs[i], 0.0) * (coreDepth_ - coverCounts[client]);
    }
    return shortage > 0;
  };
  for (const Index site : subproblem.freeSites) {
    const Neighbours& list = lists_[site];
    if (!(std::ssize(coreSites_) < k_ + tuning_.minCoreSize || isIncumbent[site] ||
          openShares_[site] > kMinCoreShare || isNeeded(list)))
      continue;
    context_.throwIfCancelled();
    coreSites_.push_back(site);
    for (Index i = 0; i < list.size(); ++i)
      coverCounts[list.clients[i]] += list.costs[i] < multipliers[list.clients[i]];
    work_ += list.size();
  }
}

void Relaxation::buildCore(const Subproblem& subproblem, const std::vector<double>& multipliers) {
  for (Index client = 0; client < lists_.clientCount(); ++client) {
    upperLimits_[client] = std::min(multipliers[client] + kTrustRadius * lists_.spreads()[client],
                                    lists_.caps()[client]);
  }
  selectCoreSites(subproblem, multipliers);
  coreSavings_.resize(coreSites_.size());
  coreStarts_.assign(1, 0);
  for (const Index site : coreSites_) {
    if (coreStarts_.size() % tiles::kGroupSize == 0) context_.throwIfCancelled();
    const Neighbours& list = lists_[site];
    Index end = coreStarts_.back();
    if (corePairs_.size() < end + list.size()) {
      corePairs_.clients.resize(end + list.size());
      corePairs_.costs.resize(end + list.size());
    }
    for (Index i = 0; i < list.size(); ++i) {
      const std::int32_t client = corePairs_.clients[end] = list.clients[i];
      end += (corePairs_.costs[end] = list.costs[i]) < upperLimits_[client];
    }
    coreStarts_.push_back(end);
    work_ += 2.0 * list.size();
  }
}

// Returns the relaxation's value on the core, and sets selected_ and subgradient_.
double Relaxation::evaluateCore(Index openCount, const std::vector<double>& multipliers) {
  const std::int32_t* clients = corePairs_.clients.data();
  const double* costs = corePairs_.costs.data();
  const Index siteCount = std::ssize(coreSites_);
  computeSavings(siteCount, coreStarts_.back(), [&](Index i) {
    const Index start = coreStarts_[i];
    coreSavings_[i] =
        sumSavings(clients + start, costs + start, coreStarts_[i + 1] - start, multipliers.data());
  });
  std::vector<double> freeSavings(coreSavings_.begin() + openCount, coreSavings_.end());
  const auto last = freeSavings.begin() + (k_ - openCount - 1);
  std::ranges::nth_element(freeSavings, last, std::greater{});
  const double threshold = *last;
  Index tieCount = std::count(freeSavings.begin(), last + 1, threshold);
  selected_.clear();
  for (Index i = 0; i < siteCount; ++i) {
    if (i < openCount || coreSavings_[i] > threshold ||
        (coreSavings_[i] == threshold && tieCount-- > 0))
      selected_.push_back(i);
  }

  double value = sumValues(multipliers);
  subgradient_.assign(multipliers.size(), 1);
  for (const Index position : selected_) {
    value -= coreSavings_[position];
    for (Index i = coreStarts_[position]; i < coreStarts_[position + 1]; ++i)
      subgradient_[clients[i]] -= costs[i] < multipliers[clients[i]];
  }
  // A client of weight 0 has a cap of 0, and needs no site.
  const double* caps = lists_.caps().data();
  for (Index client = 0; client < lists_.clientCount(); ++client)
    subgradient_[client] = caps[client] > 0 ? subgradient_[client] : 0;
  work_ += 8.0 * lists_.clientCount();
  return value;
}

void Relaxation::runRound(const Subproblem& subproblem, VolumeAlgorithm& volume, Index stepCount) {
  const double target = incumbent_.loss() + kTargetExcess * (incumbent_.loss() - subproblem.bound);
  for (Index step = 0; step < stepCount; ++step) {
    const double value = evaluateCore(std::ssize(subproblem.openSites), volume.trialPoint());
    const double weight = volume.advance(value, subgradient_, target);
    for (const Index site : coreSites_) openShares_[site] *= 1 - weight;
    for (const Index position : selected_) openShares_[coreSites_[position]] += weight;
    if (incumbent_.correctRounding(value, 4 * std::abs(value)) >= incumbent_.getCutoff()) break;
  }
}

// Starts from the sites that were selected most often, or last.
void Relaxation::searchFromCore(const Subproblem& subproblem, bool isAveraged) {
  Items candidates = coreSites_;
  std::sort(candidates.begin() + std::ssize(subproblem.openSites), candidates.end(),
            createDescendingOrder(openShares_));
  incumbent_.searchFrom(isAveraged ? Items(candidates.begin(), candidates.begin() + k_)
                                   : tiles::selectItems(coreSites_, selected_),
                        candidates);
}

// Reloads the lists if higher caps promise to close a significant part of the gap.
bool Relaxation::raiseBindingCaps(const Subproblem& subproblem, const VolumeAlgorithm& volume) {
  Items clients;
  double estimatedGain = 0;
  for (Index client = 0; client < lists_.clientCount(); ++client) {
    const double spread = lists_.spreads()[client];
    const double slack = lists_.caps()[client] - volume.bestPoint()[client];
    if (!lists_.canRaiseCap(client) || slack > kTrustRadius * spread) continue;
    clients.push_back(client);
    if (slack <= kBindingSlack * spread)
      estimatedGain += std::max(volume.direction()[client], 0.0) * spread;
  }
  if (!(estimatedGain > kMinCapGain * (incumbent_.getCutoff() - subproblem.bound))) return false;
  for (const Index client : clients) lists_.raiseCap(client);
  Items sites = rootSites_;
  sites.insert(sites.end(), incumbent_.sites().begin(), incumbent_.sites().end());
  std::ranges::sort(sites);
  sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
  lists_.load(sites);
  work_ += 2.0 * std::ssize(sites) * lists_.clientCount();
  return true;
}

std::optional<Index> Relaxation::solve(Subproblem& subproblem, double maxWork) {
  if (tryDiscard(subproblem)) return std::nullopt;
  const bool isRoot = subproblem.depth == 0;
  const Schedule& schedule = isRoot ? kRootSchedule : kBranchSchedule;
  upperLimits_ = lists_.caps();
  VolumeAlgorithm volume(std::move(subproblem.multipliers), lowerLimits_, upperLimits_, stepScales_,
                         schedule.volume);
  for (const Index site : subproblem.freeSites) openShares_[site] = 0;
  std::vector<double> values;  // The best after each round.
  double previousValue = -kInfinity;
  for (Index round = 0;; ++round) {
    context_.reportProgress("bounding", work() / (work() + kHalfProgressWork));
    const double value = priceSites(subproblem, volume.bestPoint());
    if (tryDiscard(subproblem)) return std::nullopt;
    if (isRoot) {
      rootSites_ = subproblem.openSites;
      rootSites_.insert(rootSites_.end(), subproblem.freeSites.begin(), subproblem.freeSites.end());
    }
    if (round > 0) {
      if (volume.bestValue() - value > kMaxPricingLoss * (volume.bestValue() - previousValue) +
                                           kOptimalityTolerance * std::abs(value))
        coreDepth_ *= kCoreGrowth;
      volume.setBestValue(value);
      if (work() >= maxWork) break;
    }
    previousValue = value;
    values.push_back(values.empty() ? value : std::max(values.back(), value));
    if (std::ssize(values) > schedule.stallRounds) {
      const double progress = values.back() - values.end()[-1 - schedule.stallRounds];
      if (!(progress >
            schedule.minProgress * std::max(incumbent_.getCutoff() - values.back(), 0.0))) {
        if (!raiseBindingCaps(subproblem, volume)) break;
        values.clear();
      }
    }
    buildCore(subproblem, volume.bestPoint());
    runRound(subproblem, volume, schedule.stepsPerRound);
    if (round > 0 && incumbent_.work() < kHeuristicShare * work())
      searchFromCore(subproblem, ++searchCount_ % 2 == 0);
  }
  subproblem.multipliers = volume.bestPoint();
  return std::ranges::min(subproblem.freeSites, {},
                          [&](Index site) { return std::abs(openShares_[site] - 0.5); });
}

}  // namespace exemplars::kmedoids
