#include "algorithms/kmedoids/kmedoids.h"

#include "algorithms/kmedoids/coreset_fit.h"
#include "algorithms/kmedoids/dense_fit.h"
#include "algorithms/kmedoids/dense_tile_fit.h"
#include "algorithms/kmedoids/fit_selector.h"
#include "algorithms/kmedoids/graph_fitter.h"
#include "algorithms/kmedoids/mismatch_fit.h"
#include "algorithms/kmedoids/previous_model.h"
#include "algorithms/kmedoids/refit.h"
#include "algorithms/kmedoids/trikmeds.h"
#include "algorithms/medoid/medoid.h"
#include "core/error.h"
#include "core/heartbeat_context.h"
#include "spaces/items/item_space.h"
#include "spaces/items/item_tiles.h"
#include "spaces/items/table_space.h"

namespace exemplars::kmedoids {
namespace {

// A pass carries the list of candidates to wherever the rows are.
constexpr Index kMaxStreamedCandidates = 100'000;

// The search holds distances as float32, so in a transform that spans 1, those in smaller clusters
// than this may underflow.
constexpr double kMinRadius = 1e-12;
// Each rescaling uncovers one more level of far outliers.
constexpr int kMaxRescalings = 4;

void validateStreamable(const Request& request, const Settings& settings, const Dataset& data) {
  if (request.maxGap && data.rows() * data.columns() > settings.tuning.maxGatheredValues) {
    throw Error("ERR_NEEDS_MEMORY", "maxGap needs every row in memory; use readPoints");
  }
  if (settings.algorithm == Algorithm::kTrikmeds) {
    throw Error("ERR_NEEDS_MEMORY",
                "method \"trikmeds\" needs every row in memory; use method \"auto\" or readPoints");
  }
  if (std::ssize(settings.candidates) > kMaxStreamedCandidates) {
    throw Error("ERR_NEEDS_MEMORY", "candidates has " + formatNumber(settings.candidates.size()) +
                                        " entries; expected at most " +
                                        formatNumber(kMaxStreamedCandidates) +
                                        " for rows not in memory");
  }
}

// Beside an outlier such as a fill value of 10²⁰, all other distances can underflow in the
// search, though not in the exact loss. If so, this centres the transform on the largest cluster
// and scales it up, for another search.
bool rescale(MetricTransform& transform, const Clustering& result) {
  const bool isSquared = transform.metric->isSquared;
  const double meanLoss = std::ranges::min(result.losses) / transform.totalWeight;
  const double radius = (isSquared ? std::sqrt(meanLoss) : meanLoss) * transform.scale;
  if (transform.metric->mapping != PointMapping::kScale || !(radius > 0 && radius < kMinRadius))
    return false;
  Index largest = 0;
  result.score.sizes.maxCoeff(&largest);
  const double scale = transform.scale * std::exp2(std::logb(kMinRadius / radius) + 4);
  if (!std::isfinite(scale)) return false;
  transform.scale = scale;
  transform.centre = result.rows.row(largest) * transform.scale;
  return true;
}

// For points and tables. At least 1 ms of work, which usually finds the optimum of a hundred rows.
SwapOptions getRowSwapOptions(double maxExhaustivePairs) {
  return {3e5, 2, maxExhaustivePairs, 1e-3};
}

}  // namespace

Clustering cluster(Context& context, const Space& space, const Request& request, Labels labels) {
  HeartbeatContext heartbeat(context, "preparing");
  FitSelector selector(heartbeat, request, space.size());
  Context& subtask = selector.context();
  const Settings settings = selector.createSettings();
  GraphFitter graphFitter(space, settings);
  std::unique_ptr<TileSource> distances;
  std::optional<Problem> problem;
  // Graphs and matrices are mostly location problems, where the last 0.1% is worth 0.1 s of work.
  const SwapOptions locationOptions{3e7, 20, settings.tuning.maxExhaustiveItemPairs, 1e-4, true};
  const bool isTable = dynamic_cast<const TableSpace*>(&space) != nullptr;
  const SwapOptions options =
      isTable ? getRowSwapOptions(locationOptions.maxExhaustivePairs) : locationOptions;
  const auto fitOnce = [&](Index k, const Items& init, Random& random) {
    if (std::optional<Fit> result = graphFitter.fit(subtask, k, init, random)) return *result;
    const double* weights = space.traits().weights;
    if (!distances) distances = createTileSource(subtask, space);
    if (usesRefit(settings, k, init))
      return refit(subtask, *distances, weights, settings, k, init, random);
    if (!problem) {
      Random landmarks(request.seed, -1);
      problem.emplace(subtask, *distances, weights, settings, landmarks,
                      createMedoidFinder(subtask, space));
    }
    if (asItemSpace(space)) {
      if (auto result = fitByDenseTiles(*problem, settings, k, init, random)) return *result;
    }
    return fit(*problem, settings, k, init, options, random);
  };
  const auto evaluate = [&](const Items& medoids, Labels out) {
    std::optional<Score> score =
        graphFitter.computeLabels(subtask, medoids, out, request.needsSilhouette);
    return score ? *std::move(score) : computeLabels(subtask, space, medoids, out);
  };
  const PreviousModel previous(heartbeat, space, request.init, request.initLabels,
                               request.settings.candidates);
  const auto createCosts = [&] { return createItemCosts(space); };
  return selector.run(previous, {fitOnce, evaluate, createCosts}, labels);
}

Clustering cluster(Context& context, const Dataset& data, Metric metric, const Request& request,
                   Labels labels) {
  FitSelector selector(context, request, data.rows());
  Context& subtask = selector.context();
  Settings settings = selector.createSettings();
  if (std::ssize(settings.candidates) == data.rows()) settings.candidates.clear();
  const Points* rows = data.inMemory();
  if (!rows) validateStreamable(request, settings, data);
  const MetricTransform scoreTransform = MetricTransform::fit(context, data, metric);
  MetricTransform transform = scoreTransform;
  const SwapOptions options = getRowSwapOptions(settings.tuning.maxExhaustivePointPairs);
  std::optional<DenseFitter<std::int8_t>> int8Fitter;
  std::optional<DenseFitter<std::int16_t>> int16Fitter;
  std::optional<Sample> gathered;
  const auto loadRows = [&] {
    if (!rows && !gathered) gathered = data.gather(subtask, createIndexRange(data.rows()));
    return rows ? *rows : gathered->points();
  };
  const auto fitOnce = [&](Index k, const Items& init, Random& random) -> Fit {
    if (rows && k == 1) {
      const Query query{.candidates = settings.candidates, .seed = random.bits()};
      return Fit{{findMedoids(subtask, data, metric, query).top[0].index}, {"medoid"}};
    }
    const bool isRefit = settings.isRefit && settings.constraints.hasRemovable(init);
    const auto fitDense = [&]<class Fitter>(std::optional<Fitter>& fitter) -> std::optional<Fit> {
      if (!Fitter::isApplicable(transform, settings, rows->rows, k)) return std::nullopt;
      if (!fitter) fitter.emplace(subtask, scoreTransform, *rows, settings);
      return fitter->fit(k, init, random);
    };
    if (rows && !isRefit && transform.scale == scoreTransform.scale) {
      if (std::optional<Fit> result = fitDense(int8Fitter)) return *result;
      if (std::optional<Fit> result = fitDense(int16Fitter)) return *result;
    }
    if (rows && !isRefit) {
      if (auto result = fitByMismatchMatrix(subtask, transform, *rows, settings, k, init, random))
        return *result;
    }
    if (settings.algorithm == Algorithm::kSwaps && needsCoreset(data, k, settings.tuning)) {
      return fitByCoreset({subtask, data, transform, settings, k, random}, init);
    }
    return fitPoints(subtask, transform, loadRows(), settings, k, init, options, random);
  };
  const auto evaluate = [&](const Items& medoids, Labels out) {
    return computeLabels(subtask, data, scoreTransform, data.gather(subtask, medoids).points(), out,
                         request.needsSilhouette);
  };
  const PreviousModel previous(context, data, scoreTransform, request.previousRows,
                               settings.candidates);
  const auto createCosts = [&] { return createItemCosts(subtask, scoreTransform, loadRows()); };
  for (int rescalings = 0;; ++rescalings) {
    Clustering result = selector.run(previous, {fitOnce, evaluate, createCosts}, labels);
    result.rows = data.gather(context, result.fit.medoids).values;
    const bool isTimedOut =
        result.fit.diagnostics.terminationReason == TerminationReason::kTimeLimit;
    if (rescalings == kMaxRescalings || isTimedOut || !rescale(transform, result)) return result;
    // The far rows are now beyond the range of QuantizedRows.
    settings.tuning.minQuantizedDimensions = transform.dimensions + 1;
  }
}

double estimateSeconds(const Request& request, Index size, std::optional<Index> columnCount) {
  const double runs = (request.maxK - request.minK + 1.0) * request.restarts;
  const double pairs = runs * size * std::min(size, 2000 + 10 * request.maxK);
  const double searchSeconds = runs * std::min(4e-7 * size * size, 1e-3);
  const double boundSeconds = request.maxGap ? 1e-3 + 1e-7 * size * size : 0;
  const double pairSeconds = columnCount ? 2e-11 * (*columnCount + 100) : 2e-8;
  const double maxSeconds = request.deadline < kInfinity
                                ? std::max(request.deadline - getMonotonicSeconds(), 1e-2)
                                : kInfinity;
  return std::min(searchSeconds + boundSeconds + pairs * pairSeconds, maxSeconds);
}

}  // namespace exemplars::kmedoids
