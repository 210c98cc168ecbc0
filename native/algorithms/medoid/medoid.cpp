#include "algorithms/medoid/medoid.h"

#include "algorithms/medoid/baselines.h"
#include "algorithms/medoid/convex.h"
#include "algorithms/medoid/item_search.h"
#include "algorithms/medoid/loops.h"
#include "algorithms/medoid/nearest_mean.h"
#include "algorithms/medoid/separable.h"
#include "algorithms/medoid/tiles.h"
#include "algorithms/medoid/trimed.h"
#include "core/error.h"
#include "core/sums.h"
#include "metrics/quantized_rows.h"
#include "spaces/point_space.h"

namespace exemplars {
namespace {

Medoids withAlgorithm(Medoids medoids, const char* algorithm, Index iterations = 0) {
  medoids.diagnostics.algorithm = algorithm;
  medoids.diagnostics.iterations = iterations;
  return medoids;
}

template <class Units>
Medoids toUserUnits(Medoids medoids, const Units& units) {
  for (RankedItem& item : medoids.top) item.energy = units.unscale(item.energy);
  return medoids;
}

// An unmapped metric's transform has no mean.
bool isMeanOptimal(Metric metric) {
  return metric->isSquared && metric->mapping != PointMapping::kIdentity;
}

bool usesIntegerTiles(const Dataset& data, Metric metric, const Query& query) {
  const MedoidTuning& tuning = query.tuning;
  const Index dimensions = data.columns(), candidateCount = query.getCandidateCount(data.rows());
  return query.method == Method::kAuto && data.inMemory() && metric->isEuclideanNorm() &&
         dimensions >= tuning.minIntegerTileDimensions && dimensions <= kMaxQuantizedDimensions &&
         data.rows() <= tuning.maxTiledRows + tuning.integerTileRowsPerDimension * dimensions &&
         candidateCount >= tuning.minIntegerTileFraction * data.rows() &&
         query.top < candidateCount;
}

// Filters of rising cost and precision, with a few distance rows after each. Returns the name of
// the last integer filter that was needed.
const char* searchByIntegerTiles(Context& context, const Dataset& data,
                                 const MetricTransform& transform, const Query& query,
                                 Ranking& ranking) {
  const Points& rows = *data.inMemory();
  const MedoidTuning& tuning = query.tuning;
  const PointSpace space(context, transform, rows);
  std::vector<Candidate> candidates = createCandidates(context, query, rows.rows);
  const char* algorithm = "int8Tiles";
  raiseBoundsByIntegerTiles<std::int8_t>(context, rows, transform, candidates);
  ranking.addRowCount(rows.rows);
  advanceBestFirst(context, space, candidates, query.top + tuning.rowsPerFilter / 2, ranking);
  if (std::ssize(candidates) > tuning.minIntegerTileFraction * rows.rows) {
    algorithm = "int16Tiles";
    raiseBoundsByIntegerTiles<std::int16_t>(context, rows, transform, candidates);
    ranking.addRowCount(rows.rows);
    advanceBestFirst(context, space, candidates, tuning.rowsPerFilter / 2, ranking);
  }
  if (std::ssize(candidates) > tuning.rowsPerFilter)
    raiseBoundsByTiles(context, data, transform, candidates, ranking);
  searchBestFirst(context, space, std::move(candidates), ranking);
  return algorithm;
}

// The fastest exact route that the metric's capabilities allow, in working units.
Medoids search(Context& context, const Dataset& data, const MetricTransform& transform,
               const Query& query) {
  const Points* rows = data.inMemory();
  const Metric metric = transform.metric;
  const bool isAuto = query.method == Method::kAuto;
  const bool isLine = metric->isNorm && transform.dimensions == 1;
  if (isAuto && isMeanOptimal(metric))
    return withAlgorithm(findNearestToMean(context, data, transform, query), "nearestMean");
  if (isAuto && rows && isLine && query.top == 1 && query.candidates.empty() &&
      query.tuning.useSelection) {
    if (const auto median = selectMedian(context, *rows, transform, query))
      return withAlgorithm({{*median}, true, 1}, "selection");
  }
  Ranking ranking(query, metric->resolution);
  if (usesIntegerTiles(data, metric, query)) {
    const char* algorithm = searchByIntegerTiles(context, data, transform, query, ranking);
    return withAlgorithm(ranking.getResult(context), algorithm);
  }
  const bool isSeparable = isLine || metric->isSeparable();
  const bool hasBounds = isSeparable || metric->isConvex;
  if (rows && (!isAuto || !hasBounds || rows->rows <= query.tuning.maxTiledRows)) {
    std::vector<Candidate> candidates = createCandidates(context, query, rows->rows);
    if (query.top < std::ssize(candidates))
      raiseBoundsByTiles(context, data, transform, candidates, ranking);
    searchBestFirst(context, PointSpace(context, transform, *rows), std::move(candidates), ranking);
    return withAlgorithm(ranking.getResult(context), "tiles");
  }
  if (rows && isSeparable) {
    auto result = isLine ? std::nullopt : searchByHistograms(context, *rows, transform, query);
    if (result) return withAlgorithm(std::move(*result), "histograms");
    searchByColumnSort(context, *rows, transform, query, ranking);
    return withAlgorithm(ranking.getResult(context), "columnSort");
  }
  const Diagnostics diagnostics = searchConvex(context, data, transform, query, ranking);
  return withAlgorithm(ranking.getResult(context), diagnostics.algorithm, diagnostics.iterations);
}

void validateStreaming(Metric metric, const Query& query) {
  const bool hasRoute = metric->isConvex || isMeanOptimal(metric);
  if (metric->supportsStreaming && hasRoute && query.method == Method::kAuto) return;
  std::string names;
  for (const auto& [name, traits] : kMetricEntries) {
    if (traits.supportsStreaming) names.append(names.empty() ? "" : ", ").append(name);
  }
  throw Error("ERR_NEEDS_MEMORY",
              "this metric or method needs all rows in memory; in passes, use method \"auto\" with "
              "one of " +
                  names);
}

}  // namespace

Medoids findMedoids(Context& context, const Space& space, const Query& query) {
  Ranking ranking(query, space.traits().resolution);
  const auto finish = [&](const char* algorithm, bool isSampled = false) {
    Medoids result = toUserUnits(ranking.getResult(context), space);
    result.exact &= !isSampled;
    if (isSampled) result.diagnostics.terminationReason = TerminationReason::kCompleted;
    return withAlgorithm(std::move(result), algorithm);
  };
  if (query.method == Method::kTrimed) {
    searchTrimed(context, space, query, ranking);
    return finish("trimed");
  }
  if (query.method == Method::kToprank) {
    searchToprank(context, space, query, ranking);
    return finish("toprank", true);
  }
  if (query.method == Method::kRand) {
    searchRand(context, space, query, ranking);
    return finish("rand", true);
  }
  if (const ItemSpace* items = asItemSpace(space))
    return finish(searchItems(context, *items, query, ranking));
  std::vector<Candidate> candidates = createCandidates(context, query, space.size());
  if (query.method == Method::kAuto && space.traits().hasTriangleInequality) {
    searchBestFirst(context, space, std::move(candidates), ranking);
    return finish("trimedBestFirst");
  }
  searchBruteForce(context, space, candidates, ranking);
  return finish("brute");
}

Medoids findMedoids(Context& context, const Dataset& data, Metric metric, const Query& query) {
  const Points* rows = data.inMemory();
  if (!rows) validateStreaming(metric, query);
  if (metric->mapping == PointMapping::kSphere && data.columns() == 2) {
    const Matrix<double> points = mapToSphere(context, metric, *rows);
    return findMedoids(context, MemoryDataset(Points::of(points, rows->weights)), metric, query);
  }
  const MetricTransform transform = MetricTransform::fit(context, data, metric);
  if (query.method != Method::kAuto && query.method != Method::kBrute) {
    return findMedoids(context, PointSpace(context, transform, *rows), query);
  }
  if (rows && rows->rows <= std::min(query.tuning.maxPairwiseRows, kChunkRows) &&
      !metric->isSquared)
    return findMedoidsPairwise(context, *rows, transform, query);
  return toUserUnits(search(context, data, transform, query), transform);
}

Medoids findMedoidsPairwise(Context& context, const Points& rows, const MetricTransform& transform,
                            const Query& query) {
  const Chunk chunk(transform, rows, 0);
  const Chunk::Column weights = chunk.weights();
  const double totalWeight = computeSum(weights.data(), rows.rows);
  Array<double> point(transform.dimensions);
  PerRow sums = PerRow::Zero(rows.rows);
  for (Index row = 1; row < rows.rows; ++row) {
    chunk.copyPoint(row, point.data());
    const PerRow distances = chunk.distances(point.data(), row);
    for (Index other = 0; other < row; ++other) {
      sums[row] += weights[other] * distances[other];
      sums[other] += weights[row] * distances[other];
    }
  }
  Ranking ranking(query, transform.metric->resolution);
  forEachCandidate(query.candidates, chunk,
                   [&](Index row) { ranking.offer(row, sums[row] / totalWeight); });
  ranking.addRowCount(query.getCandidateCount(rows.rows));
  return withAlgorithm(toUserUnits(ranking.getResult(context), transform), "pairwise");
}

void computeDistanceRows(Context& context, const Points& rows, Metric metric,
                         std::span<const Index> sources, std::span<double> output) {
  const MetricTransform transform = MetricTransform::fit(context, MemoryDataset(rows), metric);
  const PointSpace space(context, transform, rows);
  context.parallelFor(sources.size(), [&](Index source, int) {
    double* row = output.data() + source * rows.rows;
    space.computeRow(context, sources[source], row);
    forEachIndex(context, rows.rows, [&](Index i) { row[i] = space.unscale(row[i]); });
  });
}

double estimateMedoidSeconds(const Dataset& data, Metric metric, const Query& query) {
  const Index size = data.rows();
  double rowCount = query.method != Method::kAuto ? size / 4.0 : metric->isSquared ? 5 : 30;
  if (usesIntegerTiles(data, metric, query)) rowCount = 5 + 2.0 * query.top + size / 24.0;
  return 1e-10 * rowCount * size * (data.columns() + 4) + 2e-7 * std::min(query.top, size);
}

}  // namespace exemplars
