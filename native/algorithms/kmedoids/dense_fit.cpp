#include "algorithms/kmedoids/dense_fit.h"

#include <unordered_set>

#include "algorithms/kmedoids/sampling.h"
#include "core/transpose.h"

namespace exemplars::kmedoids {
namespace {

constexpr Index kBlockSize = DenseCosts::kBlockSize;
static_assert(PairTile::kSize % kBlockSize == 0);

// A lower mean cost than this has too much rounding error.
constexpr double kMinMeanCost = 512;
// Of the squared mean distance to a medoid, over the mean squared residual of a row.
constexpr double kMinResidualRatio = 1000;
constexpr int kMaxDenseRounds = 30;
constexpr Index kMinOutlierCount = 16;
constexpr Index kRowsPerColumn = 10, kMaxStarts = 3;
// On all candidates, fewer sweeps gain under 0.05% and add a third to the time.
constexpr Index kMinAnnealingSweeps = 3, kMaxAnnealingSweeps = 20;
// In 8 bits, narrower rows save little time, and wider ones have too large a residual.
constexpr Index kMinInt8Dimensions = 256, kMaxInt8Dimensions = 1024;
// All rounds together add about this many times the candidates of the first.
constexpr Index kColumnsPerFirstRound = 3;

// More rows get more candidates, so that the loss stays near that of a search on all of them.
Index getRoundSize(const Tuning& tuning, Index rowCount, Index k) {
  const Index minSize = std::max(tuning.minColumnsPerRound, tuning.columnsPerMedoid * k);
  return std::clamp(rowCount / kRowsPerColumn, minSize, 2 * minSize);
}

bool usesAllCandidates(const Settings& settings, Index rowCount, Index k) {
  const Index count = settings.candidates.empty() ? rowCount : std::ssize(settings.candidates);
  return 1.0 * rowCount * count <= settings.tuning.maxExhaustivePointPairs ||
         count <= kColumnsPerFirstRound * getRoundSize(settings.tuning, rowCount, k);
}

// Completes `start` with random candidates.
Items drawStart(Items candidates, Index k, Items start, Random& random) {
  random.shuffle(candidates);
  for (auto item = candidates.begin(); std::ssize(start) < k; ++item) {
    if (*item >= 0 && std::ranges::count(start, *item) == 0) start.push_back(*item);
  }
  return start;
}

Items findColumns(const DenseCosts& costs, const Items& items) {
  Items columns;
  for (const Index item : items)
    columns.push_back(std::ranges::find(costs.items(), item) - costs.items().begin());
  return columns;
}

double computeMeanCost(const DenseSearch& search, const DenseCosts& costs) {
  return static_cast<double>(search.computeLoss()) / costs.clientCount();
}

Index getSweepCount(const Tuning& tuning, Index rowCount, Index k) {
  return std::min(rowCount / k / tuning.clusterRowsPerSweep, kMaxAnnealingSweeps);
}

Fit createFit(const DenseCosts& costs, const DenseSearch& search, Diagnostics diagnostics) {
  Items medoids = selectItems(costs.items(), search.columns());
  std::ranges::sort(medoids);
  return {std::move(medoids), diagnostics, computeMeanCost(search, costs)};
}

}  // namespace

Fit fitAllColumns(Context& context, const DenseCosts& costs, const Settings& settings, Index k,
                  const Items& init, Random& random) {
  const Tuning& tuning = settings.tuning;
  DenseSearch search(context, costs, findColumns(costs, drawStart(costs.items(), k, init, random)),
                     settings.constraints);
  const auto getMedoids = [&] { return selectItems(costs.items(), search.columns()); };
  return runWithCheckpoint(settings.saveCheckpoint, getMedoids, [&] {
    Index sweepCount = search.descend();
    if (const Index count = getSweepCount(tuning, costs.clientCount(), k);
        count >= kMinAnnealingSweeps)
      sweepCount += search.anneal(count, tuning.denseTemperature, random);
    return createFit(costs, search, describeSearch("denseSwap", sweepCount, true));
  });
}

template <class Element>
bool DenseFitter<Element>::isApplicable(const MetricTransform& transform, const Settings& settings,
                                        Index rowCount, Index k) {
  const Tuning& tuning = settings.tuning;
  const Index columnCount =
      std::min(rowCount, kColumnsPerFirstRound * getRoundSize(tuning, rowCount, k));
  const bool suitsInt8 = rowCount >= tuning.minInt8Rows &&
                         transform.dimensions >= kMinInt8Dimensions &&
                         transform.dimensions <= kMaxInt8Dimensions;
  if (sizeof(Element) == 1 && !suitsInt8) return false;
  return settings.algorithm == Algorithm::kSwaps && supportsQuantization(transform) &&
         transform.dimensions >= tuning.minDenseDimensions &&
         rowCount <= std::min(tuning.maxDenseRows, DenseCosts::kMaxClients) &&
         rowCount * columnCount <= tuning.maxDenseCosts;
}

template <class Element>
DenseFitter<Element>::DenseFitter(Context& context, const MetricTransform& transform,
                                  const Points& rows, const Settings& settings)
    : context_(context),
      transform_(transform),
      rows_(rows),
      settings_(settings),
      candidates_(settings.candidates.empty() ? createIndexRange(rows.rows) : settings.candidates),
      quantized_(context, transform, rows),
      factors_(rows.rows) {
  if constexpr (sizeof(Element) == 1) quantized_.restoreNorms();
  std::vector<double> weights(rows.rows);
  for (Index row = 0; row < rows.rows; ++row) {
    // The caller may be overwriting them.
    const double weight = rows.weight(row) / transform.totalWeight;
    weights[row] = weight > 0 ? std::min(weight, 1.0) : 0;
  }
  const auto toDistance = [&](double square) {
    return transform.metric->isSquared ? square : std::sqrt(square);
  };
  const double diameter = toDistance(4 * quantized_.squaredNorms().maxCoeff());
  const double scale = DenseCosts::kMaxCost / std::max(diameter * std::ranges::max(weights), 1e-25);
  std::ranges::transform(weights, factors_.begin(),
                         [&](double weight) { return static_cast<float>(weight * scale); });
  const double minDistance = toDistance(kMinResidualRatio * quantized_.residuals().square().mean());
  minMeanCost_ = std::max(kMinMeanCost, minDistance * scale / rows.rows);
}

// The tile's rows are clients.
template <class Element>
void DenseFitter<Element>::storeCosts(DenseCosts& costs, Index firstColumn,
                                      const PairTile& tile) const {
  for (Index offset = 0; offset < tile.columnCount; offset += kBlockSize) {
    DenseCosts::Cost* __restrict out =
        costs.getCosts((firstColumn + tile.firstColumn + offset) / kBlockSize, tile.firstRow);
    const auto count = static_cast<std::int32_t>(tile.columnCount - offset);
    for (Index row = 0; row < tile.rowCount; ++row, out += kBlockSize) {
      const float *distances = tile.row(row) + offset, factor = factors_[tile.firstRow + row];
#pragma omp simd
      for (std::int32_t lane = 0; lane < kBlockSize; ++lane) {
        const float cost = distances[lane] * factor + 0.5F;
        const float bounded =
            ((lane < count) & (cost < DenseCosts::kMaxCost)) ? cost : DenseCosts::kMaxCost;
        out[lane] = static_cast<DenseCosts::Cost>(static_cast<std::int32_t>(bounded));
      }
    }
  }
}

// Adds the items that `costs` does not hold yet.
template <class Element>
void DenseFitter<Element>::addColumns(DenseCosts& costs, Items items) const {
  std::unordered_set<Index> known(costs.items().begin(), costs.items().end());
  std::erase_if(items, [&](Index item) { return !known.insert(item).second; });
  if (items.empty()) return;
  const Index firstColumn = std::ssize(costs.items());
  costs.addCandidates(context_, items);
  const Rows columns(context_, quantized_, items, Operands::kBoth);
  quantized_.forEachTile(context_, getWorkingDistance(transform_.metric), columns,
                         [&](const PairTile& tile) { storeCosts(costs, firstColumn, tile); });
}

template <class Element>
const DenseCosts& DenseFitter<Element>::getAllCosts() {
  if (allCosts_) return *allCosts_;
  DenseCosts& costs = allCosts_.emplace(rows_.rows);
  if (std::ssize(candidates_) < rows_.rows) {
    addColumns(costs, candidates_);
    return costs;
  }
  costs.addCandidates(context_, candidates_);
  quantized_.forEachTile(
      context_, getWorkingDistance(transform_.metric), [&](const PairTile& tile) {
        storeCosts(costs, 0, tile);
        if (tile.isDiagonal()) return;
        alignas(64) float mirrored[PairTile::kSize * PairTile::kSize];
        copyTransposed(tile.values, PairTile::kSize, tile.rowCount, tile.columnCount, mirrored,
                       PairTile::kSize);
        storeCosts(costs, 0,
                   {tile.firstColumn, tile.columnCount, tile.firstRow, tile.rowCount, mirrored});
      });
  return costs;
}

// The clusters of the medoids, those of their rivals, and some outliers alone, which are drawn by
// their excess cost so that a rare cluster has one.
template <class Element>
std::vector<Items> DenseFitter<Element>::findClusters(DenseSearch& search, bool hasRivals,
                                                      Random& random) const {
  const Index k = std::ssize(search.columns());
  std::vector<Items> clusters(k);
  const double outlierCost =
      settings_.tuning.outlierRatio * static_cast<double>(search.computeLoss()) / rows_.rows;
  std::vector<double> excessCosts(rows_.rows);
  for (Index client = 0; client < rows_.rows; ++client) {
    clusters[search.getSlot(client)].push_back(client);
    excessCosts[client] = std::max(search.getCost(client) - outlierCost, 0.0);
  }
  if (hasRivals) std::ranges::move(search.findRivalClusters(), std::back_inserter(clusters));
  drawSystematic(excessCosts, kMinOutlierCount + k / 2, random,
                 [&](Index row, double) { clusters.push_back({row}); });
  return clusters;
}

// The `count` candidates nearest each cluster's centroid.
template <class Element>
Items DenseFitter<Element>::findNearestCandidates(const std::vector<Items>& clusters,
                                                  Index count) const {
  const Index targetCount = std::ssize(clusters), size = rows_.rows;
  const auto loadCentroids = [&](Index first, Index length, float* out, Index stride) {
    for (const Items& members : std::span(clusters).subspan(first, length)) {
      const std::span centroid(std::exchange(out, out + stride), transform_.dimensions);
      std::ranges::fill(centroid, 0);
      double total = 0;
      for (const Index row : members) total += factors_[row];
      for (const Index row : members) {
        if (total > 0) quantized_.addRow(row, static_cast<float>(factors_[row] / total), centroid);
      }
    }
  };
  const Rows quantizedTargets(context_, targetCount, transform_.dimensions, loadCentroids);
  context_.reserveMemory(1.0 * sizeof(float) * targetCount * size, "the distances from centroids");
  Matrix<float> distances(targetCount, size);
  quantizedTargets.forEachTile(context_, PairQuantity::kSquaredDistance, quantized_,
                               [&](const PairTile& tile) {
                                 for (Index i = 0; i < tile.rowCount; ++i)
                                   std::copy_n(tile.row(i), tile.columnCount,
                                               &distances(tile.firstRow + i, tile.firstColumn));
                               });

  // A max-heap of the nearest candidates of each target.
  std::vector<std::vector<std::pair<float, Index>>> heaps(targetCount);
  context_.parallelFor(targetCount, [&](Index target, int) {
    auto& heap = heaps[target];
    heap.assign(std::min(count, std::ssize(clusters[target])), {kInfinity, candidates_[0]});
    if (heap.empty()) return;
    for (const Index item : candidates_) {
      if (distances(target, item) >= heap.front().first) continue;
      std::ranges::pop_heap(heap);
      heap.back() = {distances(target, item), item};
      std::ranges::push_heap(heap);
    }
    std::ranges::sort_heap(heap);  // A heap's own order differs between standard libraries.
  });
  Items selected;
  for (const auto& heap : heaps) {
    for (const auto& [distance, item] : heap) selected.push_back(item);
  }
  return selected;
}

// Adds to `costs` the columns of `start` and of every round.
template <class Element>
std::optional<Fit> DenseFitter<Element>::fitByColumnGeneration(DenseCosts& costs,
                                                               const Items& start,
                                                               Random& random) const {
  const Tuning& tuning = settings_.tuning;
  const Index k = std::ssize(start), count = ceilDiv(getRoundSize(tuning, rows_.rows, k), k);
  addColumns(costs, start);
  DenseSearch search(context_, costs, findColumns(costs, start), settings_.constraints);
  const auto getMedoids = [&] { return selectItems(costs.items(), search.columns()); };
  bool converged = false;
  int round = 0;
  for (; round < kMaxDenseRounds && !converged && computeMeanCost(search, costs) >= minMeanCost_;
       ++round) {
    context_.reportProgress("swapping", round / (round + 2.0));
    const auto before = static_cast<double>(search.computeLoss());
    const bool hasRivals = round > 0 && round <= tuning.rivalRounds;
    addColumns(costs, findNearestCandidates(findClusters(search, hasRivals, random), count));
    runWithCheckpoint(settings_.saveCheckpoint, getMedoids, [&] { return search.descend(); });
    settings_.saveCheckpoint(getMedoids());
    if (round == 1)
      search.anneal(getSweepCount(tuning, rows_.rows, k), tuning.denseTemperature, random);
    converged = round >= tuning.rivalRounds &&
                static_cast<double>(search.computeLoss()) >= before * (1 - tuning.columnTolerance);
  }
  if (computeMeanCost(search, costs) < minMeanCost_) return std::nullopt;
  return createFit(costs, search, describeSearch("columnGeneration", round, converged));
}

template <class Element>
std::optional<Fit> DenseFitter<Element>::fit(Index k, const Items& init, Random& random) {
  if (usesAllCandidates(settings_, rows_.rows, k)) {
    Fit fit = fitAllColumns(context_, getAllCosts(), settings_, k, init, random);
    return fit.meanDistance >= minMeanCost_ ? std::optional(std::move(fit)) : std::nullopt;
  }
  DenseCosts costs(rows_.rows);
  std::optional<Fit> best =
      fitByColumnGeneration(costs, drawStart(candidates_, k, init, random), random);
  // The local optima of a few large clusters differ most, and cost least.
  const Index startCount =
      std::min(1 + rows_.rows / k / settings_.tuning.clusterRowsPerStart, kMaxStarts);
  for (Index start = 1; best && start < startCount; ++start) {
    const Items medoids = drawStart(candidates_, k, settings_.constraints.fixed(), random);
    const std::optional<Fit> other = runWithCheckpoint(
        settings_.saveCheckpoint, [&] { return best->medoids; },
        [&] { return fitByColumnGeneration(costs, medoids, random); });
    if (!other || other->meanDistance < best->meanDistance) best = other;
  }
  return best;
}

template class DenseFitter<std::int8_t>;
template class DenseFitter<std::int16_t>;

}  // namespace exemplars::kmedoids
