#include "binding/medoid.h"

#include "algorithms/medoid/geometric_median.h"
#include "algorithms/medoid/table_search.h"
#include "binding/callback.h"
#include "core/error.h"
#include "spaces/matrix_space.h"

namespace exemplars {

Metric readMetric(const Arguments& in) {
  const std::optional<Metric> metric = Metric::find(in.getString("metric"));
  if (!metric) throw Error("ERR_INTERNAL", "the addon has no metric " + in.getString("metric"));
  return *metric;
}

SpaceMaker readSpace(const Arguments& in) {
  const std::string metric = in.getString("metric");
  if (in.has("items")) return readItemSpace(in);
  if (metric == "precomputed") {
    using Storage = MatrixSpace::Storage;
    const Arguments packed = in.getObject("points");
    const Storage storage = packed.has("triangle")
                                ? packed.getEnum<Storage>("triangle", {{"full", Storage::kFull},
                                                                       {"lower", Storage::kLower},
                                                                       {"upper", Storage::kUpper}})
                                : Storage::kFull;
    return [matrix = in.getPoints("points"), storage](Context&) {
      return std::make_unique<MatrixSpace>(matrix, storage);
    };
  }
  return metric == "callback" ? readCallbackSpace(in) : nullptr;
}

Query readQuery(const Arguments& request, Index size) {
  const auto tuning = request.getTuning<MedoidTuning>();
  if (!request.has("query")) return {.tuning = tuning};
  const Arguments in = request.getObject("query");
  return {in.getEnum<Method>("method", {{"auto", Method::kAuto},
                                        {"trimed", Method::kTrimed},
                                        {"brute", Method::kBrute},
                                        {"toprank", Method::kToprank},
                                        {"rand", Method::kRand}}),
          in.getInteger("top"),
          in.getIndices("candidates", size),
          in.getNumber("epsilon"),
          static_cast<std::uint64_t>(in.getInteger("seed")),
          tuning};
}

Record toRecord(const Medoids& medoids) {
  Record record{{"index", medoids.top[0].index},
                {"energy", medoids.top[0].energy},
                {"exact", medoids.exact},
                {"rowsComputed", medoids.rowsComputed}};
  record = withDiagnostics(std::move(record), medoids.diagnostics);
  if (medoids.top.size() == 1) return record;  // A typed array costs as much as a tiny search.
  std::vector<double> pairs;
  for (const auto& [index, energy] : medoids.top) pairs.insert(pairs.end(), {1.0 * index, energy});
  record.emplace_back("pairs", std::move(pairs));
  return record;
}

namespace {

Task prepareMedoid(const Arguments& in) {
  const Index size = in.getInteger("size");
  Query query = readQuery(in, size);
  if (SpaceMaker makeSpace = readSpace(in)) {
    return {estimateMedoidSeconds(size) + estimateItemSeconds(in, 0.5 * size * size),
            [makeSpace, query = std::move(query)](Context& context) {
              return toRecord(findDefaultMedoids(context, *makeSpace(context), query));
            }};
  }
  const auto data = in.getDataset("points");
  const Metric metric = readMetric(in);
  return {estimateMedoidSeconds(*data, metric, query),
          [data, metric, query = std::move(query)](Context& context) {
            return toRecord(findMedoids(context, *data, metric, query));
          }};
}

Task prepareGeometricMedian(const Arguments& in) {
  const auto data = in.getDataset("points");
  return {estimateGeometricMedianSeconds(*data),
          [data, tolerance = in.getNumber("tolerance"), maxPasses = in.getInteger("maxIterations"),
           tuning = in.getTuning<GeometricMedianTuning>()](Context& context) {
            const auto [point, energy, diagnostics] =
                findGeometricMedian(context, *data, tolerance, maxPasses, tuning);
            const bool converged = diagnostics.terminationReason == TerminationReason::kConverged;
            return withDiagnostics({{"point", point}, {"energy", energy}, {"converged", converged}},
                                   diagnostics);
          }};
}

// For the views and silhouettes of reports.
Task prepareDistances(const Arguments& in) {
  const Points rows = in.getPoints("points");
  const std::vector<Index> sources = in.getIndices("from", rows.rows);
  const auto output = in.getOutputArray<double>("distances", sources.size() * rows.rows);
  return {sources.size() * estimateDistanceRowSeconds(rows),
          [=, metric = readMetric(in)](Context& context) {
            computeDistanceRows(context, rows, metric, sources, output);
            return Record{};
          }};
}

const Export medoidExport("medoid", prepareMedoid);
const Export geometricMedianExport("geometricMedian", prepareGeometricMedian);
const Export distancesExport("distances", prepareDistances);

}  // namespace
}  // namespace exemplars
