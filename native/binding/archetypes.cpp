#include "algorithms/archetypes/pipeline.h"
#include "algorithms/archetypes/transform.h"
#include "binding/task.h"

namespace exemplars::archetypes {
namespace {

Record createRecord(const Analysis& analysis) {
  const Model& model = analysis.model;
  std::vector<double> counts, indices, weights;
  for (const auto& sources : model.solution.fit.sources) {
    counts.push_back(static_cast<double>(sources.size()));
    for (const Source& source : sources) {
      indices.push_back(static_cast<double>(source.index));
      weights.push_back(source.weight);
    }
  }
  std::vector<double> dominantRows;
  for (const auto& [archetype, source] : analysis.profile.dominantRows) {
    dominantRows.insert(dominantRows.end(), {static_cast<double>(archetype),
                                             static_cast<double>(source.index), source.weight});
  }
  const Standardizer& scaler = model.scaler;
  return {{"archetypes", model.archetypes},
          {"sourceCounts", counts},
          {"sourceIndices", indices},
          {"sourceWeights", weights},
          {"shares", model.solution.shares},
          {"mean", scaler.centre.head(scaler.columns)},
          {"scale", scaler.deviation},
          {"inlierSumOfSquares", scaler.variance * scaler.weight},
          {"unexplained", model.curve},
          {"converged", model.solution.converged},
          {"sumOfSquares", analysis.sumOfSquares},
          {"outliers", analysis.outliers},
          {"outlierRss", analysis.outlierRss},
          {"isElbow", analysis.choice.isElbow},
          {"gain", analysis.choice.gain},
          {"nextGain", analysis.choice.nextGain},
          {"percentiles", analysis.profile.percentiles},
          {"dominantRows", dominantRows},
          {"displacements", analysis.stability.displacements},
          {"lower", analysis.stability.lower},
          {"upper", analysis.stability.upper}};
}

Task prepareArchetypes(const Arguments& in) {
  const auto data = in.getDataset("points");
  FitOptions options;
  options.minK = in.getInteger("minK");
  options.maxK = in.getInteger("maxK");
  options.standardize = in.getBoolean("standardize");
  if (in.has("coreset")) {
    const Arguments request = in.getObject("coreset");
    options.coreset = {request.getInteger("size"),
                       request.getEnum<coreset::Method>("method", coreset::kMethodNames),
                       request.getInteger("k")};
  }
  if (in.has("init")) options.init = in.getPoints("init");
  options.initRows = in.getIndices("initRows", data->rows());
  options.isArchetypoids = in.getString("method") == "archetypoids";
  options.isRobust = in.getBoolean("robust");
  if (options.isRobust && !data->inMemory())
    throw Error("ERR_INTERNAL", "robust needs rows in memory");
  options.refitCount = in.getInteger("bootstrap");
  options.restarts = in.getInteger("restarts");
  options.stopping = {in.getNumber("tolerance"), in.getInteger("maxIterations")};
  options.seed = in.getInteger("seed");
  options.tuning = in.getTuning<ArchetypeTuning>();

  return {estimateSeconds(*data, options), [=](Context& context) {
            const Analysis analysis = analyze(context, *data, options);
            return withDiagnostics(createRecord(analysis), analysis.model.diagnostics);
          }};
}

// The first call for a model passes its archetypes, and returns a handle for later calls.
Task prepareTransform(const Arguments& in) {
  const Points points = in.getPoints("points");
  const Index k = in.getInteger("k"), columns = points.columns;
  double* mixtures = in.getOutputArray<double>("mixtures", points.rows * k).data();
  double* residuals = in.getOutputArray<double>("residuals", points.rows).data();
  if (in.has("transformer")) {
    const auto transformer = in.getHandle<Transformer>("transformer");
    if (transformer->size() != k || transformer->columns() != columns) {
      throw Error("ERR_INVALID_MODEL", "model: its shape was changed after it was made");
    }
    return {estimateProjectionSeconds(points.rows, k, columns), [=](Context& context) {
              transformer->apply(context, points, mixtures, residuals);
              return Record{};
            }};
  }
  const Points vertices{in.getArray<double>("archetypes", k * columns).data(), DType::kFloat64, k,
                        columns};
  const double* scale = in.has("scale") ? in.getArray<double>("scale", columns).data() : nullptr;
  return {estimateProjectionSeconds(points.rows + k, k, columns), [=](Context& context) {
            Array<double> deviation = Array<double>::Ones(columns);
            if (scale) std::copy_n(scale, columns, deviation.data());
            const auto transformer =
                std::make_shared<Transformer>(context, vertices.as<double>(), deviation);
            transformer->apply(context, points, mixtures, residuals);
            return Record{{"transformer", Handle{transformer, transformer->bytes()}}};
          }};
}

const Export archetypesExport("archetypes", prepareArchetypes);
const Export transformExport("transform", prepareTransform);

}  // namespace
}  // namespace exemplars::archetypes
