#include "algorithms/kmedoids/fit.h"

#include "algorithms/kmedoids/cluster_pruning.h"
#include "algorithms/kmedoids/refit.h"
#include "algorithms/kmedoids/sampling.h"
#include "algorithms/kmedoids/trikmeds.h"
#include "spaces/point_tiles.h"

namespace exemplars::kmedoids {

Fit fit(const Problem& problem, const Settings& settings, Index k, const Items& init,
        const SwapOptions& options, Random& random) {
  if (k == 1) return fitOne(problem, random);
  Assignment start(problem, init,
                   settings.algorithm == Algorithm::kSwaps && usesClusterPruning(problem, k));
  addSeeds(problem, start, k, random);
  settings.saveCheckpoint(start.medoids());
  Fit result = settings.algorithm == Algorithm::kTrikmeds
                   ? fitByTrikmeds(problem, start, settings.epsilon, random)
                   : fitBySwaps(problem, std::move(start), options, random);
  std::ranges::sort(result.medoids);
  return result;
}

PointFit fitPoints(Context& context, const MetricTransform& transform, const Points& rows,
                   const Settings& settings, Index k, const Items& init, const SwapOptions& options,
                   Random& random) {
  Precision precision =
      settings.algorithm == Algorithm::kSwaps ? Precision::kSingle : Precision::kDouble;
  if (rows.rows * rows.columns <= settings.tuning.maxExactValues || k == 1)
    precision = Precision::kExact;
  const auto fitTiles = [&](const TileSource& distances) {
    if (usesRefit(settings, k, init))
      return refit(context, distances, transform, rows, settings, k, init, random);
    const Problem problem(context, distances, rows.weights, settings, random,
                          createMedoidFinder(context, rows, transform.metric));
    return fit(problem, settings, k, init, options, random);
  };
  if (precision == Precision::kSingle && supportsQuantization(transform) &&
      transform.dimensions >= settings.tuning.minQuantizedDimensions &&
      1.0 * rows.rows * rows.rows > options.maxExhaustivePairs) {
    const QuantizedTiles distances(context, transform, rows);
    const Fit result = fitTiles(distances);
    if (distances.resolves(result.meanDistance)) return {result, precision};
    precision = getNextPrecision(precision);
  }
  for (;; precision = getNextPrecision(precision)) {
    const PointTiles distances(context, transform, rows, precision);
    const Fit result = fitTiles(distances);
    if (distances.resolves(result.meanDistance)) return {result, distances.precision()};
  }
}

}  // namespace exemplars::kmedoids
