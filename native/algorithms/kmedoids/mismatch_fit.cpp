#include "algorithms/kmedoids/mismatch_fit.h"

#include "algorithms/kmedoids/dense_fit.h"
#include "spaces/point_tiles.h"

namespace exemplars::kmedoids {
namespace {

// Every row is a candidate. Counts are scaled up, since annealing adds whole numbers to them.
DenseCosts computeCosts(Context& context, const MetricTransform& transform, const Points& rows) {
  const Items all = createIndexRange(rows.rows);
  const auto scale = static_cast<std::int32_t>(DenseCosts::kMaxCost / transform.dimensions);
  DenseCosts costs(rows.rows);
  costs.addCandidates(context, all);
  for (const Index client : all)
    std::fill_n(costs.getCosts(costs.blockCount() - 1, client), DenseCosts::kBlockSize,
                DenseCosts::kMaxCost);
  const auto storeTile = [&](const Tile& tile) {
    for (Index offset = 0, count; offset < tile.sources; offset += count) {
      const Index source = tile.firstSource + offset, lane = source % DenseCosts::kBlockSize;
      count = std::min(DenseCosts::kBlockSize - lane, tile.sources - offset);
      for (Index target = 0; target < tile.targets; ++target) {
        DenseCosts::Cost* out =
            costs.getCosts(source / DenseCosts::kBlockSize, tile.firstTarget + target) + lane;
        std::transform(
            tile.row(target) + offset, tile.row(target) + offset + count, out,
            [=](float mismatches) {
              return static_cast<DenseCosts::Cost>(static_cast<std::int32_t>(mismatches) * scale);
            });
      }
    }
  };
  PointTiles(context, transform, rows, Precision::kExact).sweep(context, {all, all}, storeTile);
  return costs;
}

}  // namespace

std::optional<Fit> fitByMismatchMatrix(Context& context, const MetricTransform& transform,
                                       const Points& rows, const Settings& settings, Index k,
                                       const Items& init, Random& random) {
  const Tuning& tuning = settings.tuning;
  if (transform.metric->columnTerm != ColumnTerm::kMismatch || rows.weights ||
      settings.algorithm != Algorithm::kSwaps || !settings.candidates.empty() ||
      transform.dimensions < tuning.minDenseDimensions ||
      transform.dimensions > DenseCosts::kMaxCost || rows.rows > DenseCosts::kMaxClients ||
      1.0 * rows.rows * rows.rows > tuning.maxExhaustiveItemPairs) {
    return std::nullopt;
  }
  return fitAllColumns(context, computeCosts(context, transform, rows), settings, k, init, random);
}

}  // namespace exemplars::kmedoids
