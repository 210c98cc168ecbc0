#include "algorithms/archetypes/sampler.h"

#include "algorithms/coreset/coreset.h"

namespace exemplars::archetypes {
namespace {

// A sample has at most 64 MB, unless that is fewer than kMinRows. kMaxRows bounds the time between
// checks for cancellation.
constexpr Index kMaxValues = 1 << 23, kMinRows = 1024, kMaxRows = 1 << 17;

// Adds rows with weight 0, as candidate sources.
void addCandidates(const auto& rowLists, WorkingSet::Members& members) {
  for (const auto& rows : rowLists) {
    for (const auto& row : rows) members.push_back({row.index, 0});
  }
}

// Adds at most `size` rows, with weights that make sums over them unbiased.
void addSample(PrioritySample<SampledRow> sample, Index size, WorkingSet::Members& members) {
  sample.truncate(size);
  for (const auto& [row, priority] : sample.entries()) {
    members.push_back({row.index, row.weight * std::max(1.0, sample.threshold() / row.importance)});
  }
}

ExtremeQuery createQuery(const Problem& problem, const Fit& fit, const Matrix<double>& directions) {
  return {fit.archetypes, directions, problem.scaler.columns, problem.tuning.passCandidates};
}

}  // namespace

Index clampSampleSize(const Problem& problem, Index size) {
  return std::min(size, std::clamp(kMaxValues / problem.scaler.stride(), kMinRows, kMaxRows));
}

bool shouldUseAllRows(const Problem& problem, Index size) {
  const Index rows = problem.data.rows();
  return rows <= 2 * size && clampSampleSize(problem, rows) == rows;
}

WorkingSet drawCoresetSet(const Problem& problem, Index size, const Fit& fit, std::uint64_t seed) {
  const coreset::Request request{clampSampleSize(problem, size), coreset::Method::kLightweight};
  const auto sample = drawCoreset(problem.context, problem.data, problem.meanScaler, request, seed);
  WorkingSet::Members members;
  for (Index i = 0; i < std::ssize(sample.indices); ++i) {
    members.push_back({sample.indices[i], sample.weights[i] / problem.scaler.weight});
  }
  addCandidates(fit.sources, members);
  return WorkingSet::loadMembers(problem, std::move(members));
}

Evaluation evaluateAllRows(const Problem& problem, const Solution& solution, Index sampleSize,
                           Index furthestSize, std::uint64_t seed) {
  const auto& [context, data, scaler, meanScaler, tuning] = problem;
  const Matrix<double>& directions = solution.projectionResiduals;
  const bool hasQuery = sampleSize > 0 && directions.size() > 0;
  const EvaluationPass pass{
      scaler,
      Hull(context, solution.fit.archetypes, scaler.columns),
      hasQuery ? createQuery(problem, solution.fit, directions) : ExtremeQuery{},
      clampSampleSize(problem, sampleSize),
      clampSampleSize(problem, 4 * furthestSize) / 4,
      std::max(solution.rss, kZeroRss),
      meanScaler.getSquaredUnit() / scaler.getSquaredUnit(),
      seed,
      tuning.residualFraction,
      tuning.distanceFraction,
      tuning.minBatchRss};
  Evaluation evaluation = data.run(context, pass);
  if (!std::isfinite(evaluation.quadratic.rss)) throw createInputChangedError();
  evaluation.sample.truncate(pass.sampleSize);
  evaluation.furthest.truncate(pass.furthestSize);
  return evaluation;
}

WorkingSet loadSample(const Problem& problem, const Evaluation& evaluation, Index size,
                      std::span<const Solution> optima) {
  WorkingSet::Members members;
  addSample(evaluation.sample, size, members);
  addSample(evaluation.furthest, size, members);
  addCandidates(evaluation.extremes.rows(), members);
  for (const Solution& optimum : optima) addCandidates(optimum.fit.sources, members);
  return WorkingSet::loadMembers(problem, std::move(members));
}

std::optional<WorkingSet> findCandidates(const Problem& problem, const Fit& fit,
                                         const Matrix<double>& targets) {
  const ExtremesPass pass{problem.scaler, createQuery(problem, fit, targets - fit.archetypes)};
  WorkingSet::Members members;
  addCandidates(problem.data.run(problem.context, pass).rows(), members);
  if (members.empty()) return {};
  addCandidates(fit.sources, members);
  return WorkingSet::loadMembers(problem, std::move(members));
}

}  // namespace exemplars::archetypes
