#include "algorithms/kmedoids/iterated_search.h"

#include <unordered_set>

#include "algorithms/kmedoids/local_search.h"
#include "algorithms/kmedoids/relaxed_search.h"

namespace exemplars::kmedoids {
namespace {

// Fixed, so that results do not depend on the threads. The budget is that of each of kChains
// chains, and a long search divides their total among kLongSearchChains.
constexpr Index kChains = 2, kLongSearchChains = 16;
// With fewer clients, waking a thread takes longer than a chain does.
constexpr Index kMinParallel = 32;
// A forced swap costs about as much as filling the table so many times for so many medoids.
constexpr double kPerturbationFills = 8, kAffectedMedoids = 8;
// Forcing swaps only pays if the effort covers this many.
constexpr double kMinPerturbations = 8;

Solution::Medoids findPositions(const CostMatrix& costs, const Items& medoids) {
  const std::unordered_set<Index> requested(medoids.begin(), medoids.end());
  Solution::Medoids positions;
  for (std::int32_t candidate = 0; candidate < costs.candidates(); ++candidate) {
    if (requested.contains(costs.item(candidate))) positions.push_back(candidate);
  }
  return positions;
}

Items getItems(const CostMatrix& costs, const Solution::Medoids& positions) {
  Items items;
  for (const std::int32_t position : positions) items.push_back(costs.item(position));
  return items;
}

using Chains = std::vector<std::optional<LocalSearch>>;

// Runs copies of `best` side by side, and replaces it with the one that ends lowest.
void runCopies(Context& context, LocalSearch& best, Chains& chains, Random& random,
               FunctionRef<void(LocalSearch&, Random)> run) {
  const std::uint64_t seed = random.bits();
  const auto runCopy = [&](Index i, int) { run(*(chains[i] = best), Random(seed, i)); };
  try {
    if (best.clients() >= kMinParallel) {
      context.parallelFor(std::ssize(chains), runCopy);
    } else {
      for (Index i = 0; i < std::ssize(chains); ++i) runCopy(i, 0);
    }
  } catch (const DeadlineExceeded&) {
    for (std::optional<LocalSearch>& chain : chains) {
      if (chain && chain->loss() < best.loss()) std::swap(best, *chain);
    }
    throw;
  }
  std::swap(best,
            **std::ranges::min_element(chains, {}, [](auto& chain) { return chain->loss(); }));
}

// One chain anneals a matrix with shards, since each of its steps is parallel.
void anneal(Context& context, LocalSearch& best, bool isSharded, double fillWork,
            const SearchBudget& budget, const Tuning& tuning, Random& random) {
  const Index work = std::max(budget.work, static_cast<Index>(budget.minAnnealingFills * fillWork));
  const auto run = [&](LocalSearch& chain, Random stream) {
    chain.anneal(work, std::min(budget.maxFailures, tuning.maxAnnealingSteps), budget.temperature,
                 stream);
  };
  if (isSharded) return run(best, Random(random.bits()));
  Chains chains(kChains);
  runCopies(context, best, chains, random, run);
}

// Each epoch continues from the best chain, with the improvements of the others where they add up.
void forceSwaps(Context& context, LocalSearch& best, double fillWork, const SearchBudget& budget,
                const Tuning& tuning, Random& random) {
  const Index start = best.work(), remainingWork = budget.work - start;
  const double perturbationWork =
      fillWork * kPerturbationFills * std::min(kAffectedMedoids / best.medoids().size(), 1.0);
  if (remainingWork < kMinPerturbations * perturbationWork) return;
  const bool isLong = best.clients() >= tuning.minLongSearchClients &&
                      std::ssize(best.medoids()) >= tuning.minLongSearchMedoids &&
                      std::min<double>(remainingWork, budget.maxFailures * perturbationWork) >=
                          tuning.minLongSearchWork;
  const Index divisor = isLong ? kLongSearchChains / kChains : 1;
  const Index work = remainingWork / divisor, maxFailures = ceilDiv(budget.maxFailures, divisor);
  // An epoch should outlast copying the chain, and one forced swap.
  const Index epochCount =
      std::clamp(static_cast<Index>(work / std::max(fillWork, perturbationWork)), tuning.epochCount,
                 tuning.epochCount * divisor);
  Chains chains(kChains * divisor);
  for (Index epoch = 1; epoch <= epochCount && best.failures() < maxFailures; ++epoch) {
    const Index workLimit = start + work * epoch / epochCount;
    if (best.work() >= workLimit) continue;
    const Solution::Medoids startMedoids = best.medoids();
    const Cost startLoss = best.loss();
    runCopies(context, best, chains, random, [&](LocalSearch& chain, Random stream) {
      chain.runIteratedSearch(workLimit, maxFailures, stream);
    });
    for (const std::optional<LocalSearch>& chain : chains) {
      if (isLong && chain->loss() <= startLoss) best.adoptSwaps(startMedoids, chain->medoids());
    }
  }
}

}  // namespace

Items searchIterated(Context& context, const CostMatrix& costs, const Items& medoids,
                     const Constraints& constraints, SearchBudget budget, const Tuning& tuning,
                     Random& random, const CheckpointSaver& saveCheckpoint) {
  const Index k = std::ssize(medoids);
  if (costs.candidates() == k) return medoids;
  Solution::Medoids start = findPositions(costs, medoids);
  if (budget.relaxationWork > 0) {
    const double gap =
        searchWithRelaxation(context, costs, findPositions(costs, constraints.fixed()),
                             budget.relaxationWork, tuning, start);
    saveCheckpoint(getItems(costs, start));
    if (gap <= tuning.maxRelaxedGap) budget = {};
  }
  std::ranges::stable_partition(
      start, [&](std::int32_t candidate) { return !constraints.canRemove(costs.item(candidate)); });
  LocalSearch best(context, costs, std::move(start),
                   static_cast<std::int32_t>(constraints.fixed().size()));
  const bool isSharded = costs.shardCount() > 1;
  // Without a stored table, the chain has only assigned its clients so far.
  const auto fillWork = std::max<double>(isSharded ? costs.linkCount() : best.work(), 1);
  const Cost startLoss = best.loss();
  try {
    anneal(context, best, isSharded, fillWork, budget, tuning, random);
    if (!isSharded) forceSwaps(context, best, fillWork, budget, tuning, random);
    do best.runToConvergence();
    while (best.breakTies());
  } catch (const DeadlineExceeded&) {
    if (best.loss() < startLoss) saveCheckpoint(getItems(costs, best.medoids()));
    throw;
  }
  return getItems(costs, best.medoids());
}

}  // namespace exemplars::kmedoids
