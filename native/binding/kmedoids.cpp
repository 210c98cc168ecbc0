#include "algorithms/kmedoids/kmedoids.h"

#include "algorithms/kmedoids/default_candidates.h"
#include "binding/graph.h"
#include "binding/location.h"
#include "binding/structure.h"
#include "core/error.h"

namespace exemplars::kmedoids {
namespace {

Request readRequest(const Arguments& in, Index size, const Tuning& tuning) {
  Request request{{in.getEnum<Algorithm>(
                       "method", {{"auto", Algorithm::kSwaps}, {"trikmeds", Algorithm::kTrikmeds}}),
                   in.getNumber("epsilon"), in.getIndices("candidates", size), tuning},
                  in.getInteger("minK"),
                  in.getInteger("maxK"),
                  in.getIndices("init", size),
                  in.getInteger("restarts"),
                  static_cast<std::uint64_t>(in.getInteger("seed")),
                  in.getBoolean("isRange")};
  if (in.has("previousRows")) request.previousRows = in.getPoints("previousRows");
  request.initLabels = in.getIndices("initLabels", request.minK);
  request.settings.isRefit = in.has("previousRows") || in.has("initLabels");
  request.settings.constraints = Constraints(in.getIndices("fixed", size));
  if (in.has("maxGap")) request.maxGap = in.getNumber("maxGap");
  if (in.has("remainingMs"))
    request.deadline = getMonotonicSeconds() + in.getNumber("remainingMs") / 1000;
  const Items& candidates = request.settings.candidates;
  if (request.minK < std::max<Index>(request.previousRows.rows, 1) ||
      request.minK < std::ssize(request.settings.constraints.fixed()) ||
      request.initLabels.size() > request.init.size() ||
      request.maxK > (candidates.empty() ? size : std::ssize(candidates))) {
    throw Error("ERR_INTERNAL", "k is out of range");
  }
  return request;
}

Record toRecord(const Clustering& result) {
  const Diagnostics& diagnostics = result.fit.diagnostics;
  const TerminationReason reason = diagnostics.terminationReason;
  Record record = withDiagnostics({{"medoids", result.fit.medoids},
                                   {"converged", reason != TerminationReason::kMaxIterations &&
                                                     reason != TerminationReason::kTimeLimit},
                                   {"sizes", result.score.sizes},
                                   {"loads", result.loads},
                                   {"clusterLosses", result.score.clusters.losses},
                                   {"maxDistances", result.score.clusters.maxDistances},
                                   {"typicalRows", result.score.clusters.typicalRows},
                                   {"losses", result.losses},
                                   {"silhouettes", result.silhouettes},
                                   {"rows", result.rows}},
                                  diagnostics);
  if (result.lowerBound) record.emplace_back("lowerBound", *result.lowerBound);
  return record;
}

Task prepareKMedoids(const Arguments& in) {
  const Index size = in.getInteger("size");
  Request request = readRequest(in.getObject("fit"), size, in.getTuning<Tuning>());
  const Labels labels{in.getOutputArray<std::int32_t>("labels", size).data(),
                      in.getOutputArray<double>("distances", size).data()};
  if (std::optional<Task> task = prepareLocation(in, request, labels, toRecord)) return *task;
  if (SpaceMaker makeSpace = in.has("network") ? readGraphSpace(in) : readSpace(in)) {
    const double pairCount = size * std::min(size, 2000 + 100 * request.maxK);
    return {estimateSeconds(request, size, {}) + estimateItemSeconds(in, pairCount),
            [=, request = std::move(request)](Context& context) {
              const auto space = makeSpace(context);
              const Clustering result = cluster(
                  context, *space, applyDefaultCandidates(context, *space, request), labels);
              return withStructure(context, toRecord(result), result, request, *space);
            }};
  }
  const auto data = in.getDataset("points");
  const Metric metric = readMetric(in);
  return {estimateSeconds(request, size, data->columns()),
          [=, request = std::move(request)](Context& context) {
            const Clustering result = cluster(context, *data, metric, request, labels);
            return withStructure(context, toRecord(result), result, request, *data, metric);
          }};
}

Task preparePredict(const Arguments& in) {
  const Points rows = in.getPoints("points"), medoids = in.getPoints("medoids");
  const Metric metric = readMetric(in);
  const Labels out{in.getOutputArray<std::int32_t>("labels", rows.rows).data(),
                   in.getOutputArray<double>("distances", rows.rows).data()};
  return {1e-10 * rows.rows * medoids.rows * (rows.columns + 8), [=](Context& context) {
            predict(context, rows, metric, medoids, out);
            return Record{};
          }};
}

const Export kMedoidsExport("kMedoids", prepareKMedoids);
const Export predictExport("nearestMedoids", preparePredict);

}  // namespace
}  // namespace exemplars::kmedoids
