#include "algorithms/kmedoids/dense_tile_fit.h"

#include "algorithms/kmedoids/dense_search.h"
#include "algorithms/kmedoids/sampling.h"
#include "algorithms/kmedoids/shortlist.h"

namespace exemplars::kmedoids {
namespace {

// Of the mean distance from the nearest medoid to that from the one of rank kRankCount.
constexpr double kMinEquidistance = 0.75;
// A lower mean cost has too much rounding error.
constexpr double kMinMeanTileCost = 4096;
// The matrix must have room for this many shortlists.
constexpr Index kMinDenseShortlists = 3;
constexpr Index kMaxDenseTileRounds = 30;
// Of annealing, in one round.
constexpr Index kMaxDenseTileSweeps = 5;

// The costs of the clients, for the candidates that were added so far.
class TileCosts {
 public:
  explicit TileCosts(const Problem& problem)
      : problem_(problem), costs_(std::ssize(problem.clients)), isAdded_(problem.distances.size()) {
    double maxCost = 0;
    for (const Index item : problem.clients)
      maxCost = std::max(maxCost, problem.weights[item] * problem.embedding.maxDistanceFrom(item));
    scale_ = maxCost > 0 ? DenseCosts::kMaxCost / maxCost : 0;
  }

  const DenseCosts& costs() const { return costs_; }
  // The cost of a weighted distance of 1.
  double scale() const { return scale_; }

  void addCandidates(Items items) {
    std::erase_if(items, [&](Index item) { return std::exchange(isAdded_[item], 1); });
    if (items.empty()) return;
    const Index firstColumn = std::ssize(costs_.items());
    costs_.addCandidates(problem_.context, items);
    problem_.distances.sweep(problem_.context, {items, problem_.clients},
                             [&](const Tile& tile) { store(tile, firstColumn); });
  }

 private:
  void store(const Tile& tile, Index firstColumn) const {
    constexpr Index kBlockSize = DenseCosts::kBlockSize;
    for (Index target = 0; target < tile.targets; ++target) {
      const Index client = tile.firstTarget + target;
      const auto factor = static_cast<float>(problem_.weights[problem_.clients[client]] * scale_);
      for (Index offset = 0, count; offset < tile.sources; offset += count) {
        const Index column = firstColumn + tile.firstSource + offset, lane = column % kBlockSize;
        count = std::min(kBlockSize - lane, tile.sources - offset);
        const float* distances = tile.row(target) + offset;
        DenseCosts::Cost* out = costs_.getCosts(column / kBlockSize, client) + lane;
#pragma omp simd
        for (Index i = 0; i < count; ++i) {
          const float cost = distances[i] * factor + 0.5F;
          const float bounded = cost < DenseCosts::kMaxCost ? cost : DenseCosts::kMaxCost;
          out[i] = static_cast<DenseCosts::Cost>(static_cast<std::int32_t>(bounded));
        }
      }
    }
  }

  const Problem& problem_;
  DenseCosts costs_;
  std::vector<std::uint8_t> isAdded_;
  double scale_;
};

// For each cluster, the `count` candidates that would serve it best in place of its medoid, judged
// on up to `maxClients` of its clients. The few probes of a shortlist cannot tell those apart.
Items findCentralCandidates(const Problem& problem, const Assignment& assignment, Index count,
                            Index maxClients, Random& random) {
  std::vector<Items> clientsBySlot = groupByCluster(assignment, problem.clients);
  const std::vector<Items> candidatesBySlot = groupByCluster(assignment, problem.candidates);
  Items selected;
  for (std::size_t slot = 0; slot < clientsBySlot.size(); ++slot) {
    Items& clients = clientsBySlot[slot];
    const Items& candidates = candidatesBySlot[slot];
    if (clients.empty()) continue;
    random.shuffle(clients);
    clients.resize(std::min(std::ssize(clients), maxClients));
    std::vector<float> weights, caps;
    for (const Index item : clients) {
      weights.push_back(static_cast<float>(problem.weights[item]));
      caps.push_back(assignment.second(item));
    }
    std::vector<std::pair<float, Index>> losses;
    for (const Index item : candidates) losses.emplace_back(0.0F, item);
    problem.distances.sweep(problem.context, {clients, candidates}, [&](const Tile& tile) {
      const float *weight = &weights[tile.firstSource], *cap = &caps[tile.firstSource];
      for (Index target = 0; target < tile.targets; ++target) {
        const float* distances = tile.row(target);
        float loss = 0;
#pragma omp simd reduction(+ : loss)
        for (Index i = 0; i < tile.sources; ++i)
          loss += weight[i] * (distances[i] < cap[i] ? distances[i] : cap[i]);
        losses[tile.firstTarget + target].first += loss;
      }
    });
    const auto end = losses.begin() + std::min(count, std::ssize(losses));
    std::partial_sort(losses.begin(), end, losses.end());
    for (auto entry = losses.begin(); entry != end; ++entry) selected.push_back(entry->second);
  }
  return selected;
}

bool isEquidistant(const Problem& problem, const Assignment& assignment) {
  double reachSum = 0;
  for (const Index item : problem.clients)
    reachSum += problem.weights[item] * assignment.reach(item);
  return assignment.loss() >= kMinEquidistance * reachSum;
}

}  // namespace

std::optional<Fit> fitByDenseTiles(const Problem& problem, const Settings& settings, Index k,
                                   const Items& init, Random random) {
  const Tuning& tuning = settings.tuning;
  const Index clientCount = std::ssize(problem.clients);
  const Index shortlist = std::max(tuning.minShortlistSize, tuning.shortlistSizePerMedoid * k);
  if (settings.algorithm != Algorithm::kSwaps || k < Assignment::kRankCount ||
      1.0 * clientCount * problem.candidates.size() <= tuning.maxExhaustiveItemPairs ||
      std::ssize(problem.candidates) <= shortlist || clientCount > DenseCosts::kMaxClients ||
      kMinDenseShortlists * shortlist * clientCount > tuning.maxDenseCosts) {
    return std::nullopt;
  }
  Assignment best(problem, init);
  addSeeds(problem, best, k, random);
  TileCosts matrix(problem);
  const auto isPrecise = [&] {
    return best.loss() * matrix.scale() >= kMinMeanTileCost * clientCount;
  };
  if (!isEquidistant(problem, best) || !isPrecise()) return std::nullopt;

  matrix.addCandidates(best.medoids());
  const DenseCosts& costs = matrix.costs();
  DenseSearch search(problem.context, costs, createIndexRange(k), settings.constraints);
  const auto getMedoids = [&] { return selectItems(costs.items(), search.columns()); };
  bool converged = false;
  Index round = 0;
  for (; round < kMaxDenseTileRounds && !converged; ++round) {
    if ((std::ssize(costs.items()) + shortlist) * clientCount > tuning.maxDenseCosts) break;
    problem.context.reportProgress("swapping", (round + 1.0) / (round + 3.0));
    problem.saveCheckpoint(best.medoids());
    Items pool = findCentralCandidates(problem, best, tuning.columnsPerMedoid, shortlist, random);
    const bool isExploring = round <= tuning.rivalRounds;
    if (isExploring) {
      const Items others = selectSwapCandidates(problem, best, shortlist, random);
      pool.insert(pool.end(), others.begin(), others.end());
    }
    matrix.addCandidates(std::move(pool));
    runWithCheckpoint(settings.saveCheckpoint, getMedoids, [&] {
      search.descend();
      if (round == 0 || !isExploring) return Index{0};
      const Index sweepCount = clientCount / k / tuning.clusterRowsPerSweep;
      return search.anneal(std::min(sweepCount, kMaxDenseTileSweeps), tuning.denseTemperature,
                           random);
    });
    const double before = best.loss();
    best = Assignment(problem, getMedoids());
    if (!isPrecise()) return std::nullopt;
    converged = round >= tuning.rivalRounds && best.loss() >= before * (1 - tuning.columnTolerance);
  }
  Items medoids = best.medoids();
  std::ranges::sort(medoids);
  return Fit{medoids, describeSearch("columnGeneration", round, converged), best.meanDistance()};
}

}  // namespace exemplars::kmedoids
