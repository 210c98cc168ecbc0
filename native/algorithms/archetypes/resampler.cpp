#include "algorithms/archetypes/resampler.h"

#include "algorithms/archetypes/candidates.h"
#include "algorithms/archetypes/faces.h"
#include "algorithms/archetypes/matching.h"
#include "algorithms/archetypes/search.h"
#include "algorithms/archetypes/swaps.h"

namespace exemplars::archetypes {
namespace {

// The rows that replace the sources that a resample lacks, in each of two directions.
constexpr Index kReplacementRows = 48;
// Steps towards the projection of a start on the resample's hull. The descent does the rest, since
// an exact projection of an archetype with many sources costs more than the descent itself.
constexpr int kProjectionSteps = 2;
constexpr Index kMaxRivals = 3;
// An optimum is a rival if an archetype differs by this fraction of the rows' RMS norm.
constexpr double kMinRivalDistance = 0.2;
// A refit descends from a rival whose RSS starts within this factor of the best.
constexpr double kMaxRivalRssRatio = 1.005;
// The budget of a search for archetypoids, in projections for each row and archetypoid.
constexpr double kRefitSwapBudget = 30;

Index drawPoisson(Random& random) {
  Index count = 0;
  for (double product = random.uniform(); product > std::exp(-1.0); product *= random.uniform())
    ++count;
  return count;
}

// The rows are read again after the fit, so the caller may have overwritten them.
void assertFiniteRows(const WorkingSet& set) {
  bool isValid = set.lossRows > 0;
  for (Index i = 0; i < set.size(); ++i)
    isValid &= std::isfinite(set.squaredNorms[i] + set.weights[i]);
  if (!isValid) throw createInputChangedError();
}

// The rows whose count is positive, with their weights multiplied by it.
WorkingSet applyCounts(const WorkingSet& set, const std::vector<Index>& counts) {
  const Index size = set.size() - std::ranges::count(counts, 0);
  WorkingSet resample{set.tuning,
                      set.columns,
                      set.isWhole,
                      0,
                      {},
                      {},
                      Matrix<double>(size, set.rows.cols()),
                      Array<double>(size)};
  for (Index i = 0; i < set.size(); ++i) {
    if (counts[i] == 0) continue;
    resample.rows.row(resample.indices.size()) = set.rows.row(i);
    resample.squaredNorms[resample.indices.size()] = set.squaredNorms[i];
    resample.indices.push_back(set.indices[i]);
    resample.weights.push_back(counts[i] * set.weights[i]);
    resample.lossRows += i < set.lossRows;
  }
  return resample;
}

SearchBudget getRefitBudget(const WorkingSet& set, Index k, double rss, Index maxOptima) {
  // The optima of diffuse rows differ little in RSS, and each trial is slow.
  const double factor = set.tuning->isDiffuse(set.columns, rss) ? 0.25 : 1;
  const auto trials = static_cast<Index>(factor * set.tuning->refitTrials * k);
  return {trials, 2 * trials, maxOptima};
}

}  // namespace

Resampler::Resampler(const Problem& problem, const Solution& solution, const FitOptions& options)
    : context_(problem.context),
      options_(options),
      stopping_{std::max(options.stopping.tolerance, problem.tuning.refitTolerance),
                options.stopping.maxIterations} {
  const Index size = problem.tuning.refineRowFactor * (solution.fit.size() + 20);
  if (shouldUseAllRows(problem, size)) {
    set_ = WorkingSet::loadAll(problem);
    assertFiniteRows(set_);
    starts_.push_back({solution.fit.archetypes, {}, {}});
    return;
  }
  loadWorkingSet(problem, solution, size);
  if (solution.fit.size() > 1 && !options.isArchetypoids) addRivals(problem, solution);
}

void Resampler::loadWorkingSet(const Problem& problem, Solution solution, Index size) {
  const Matrix<double>& archetypes = solution.fit.archetypes;
  const Evaluation evaluation = evaluateAllRows(problem, solution, size, size / 16, options_.seed);
  RowLists& lists = solution.fit.sources;
  Index count = kReplacementRows;
  for (const auto& sources : lists) count = std::max<Index>(count, 2 * sources.size());
  Matrix<double> directions(2 * archetypes.rows(), archetypes.cols());
  directions.topRows(archetypes.rows()) = evaluation.quadratic.negativeGradient;
  directions.bottomRows(archetypes.rows()) =
      computeOutwardDirections(context_, archetypes, problem.scaler.columns);
  for (auto& rows : options_.isArchetypoids ? findNearestRows(problem, archetypes, count)
                                            : findExtremeRows(problem, directions, count)) {
    lists.push_back(std::move(rows));
  }
  set_ = loadSample(problem, evaluation, size, {&solution, 1});
  assertFiniteRows(set_);
  probabilities_.assign(set_.lossRows, 1);
  for (const auto& [row, priority] : evaluation.sample.entries()) {
    const Index position = set_.findPosition(row.index);
    if (position < set_.lossRows) probabilities_[position] = row.weight / set_.weights[position];
  }
  addStart(archetypes, evaluation.quadratic);
}

void Resampler::addStart(const Matrix<double>& archetypes, QuadraticModel exact) {
  starts_.push_back({archetypes, std::move(exact), Loss(set_).evaluate(context_, archetypes)});
}

void Resampler::addRivals(const Problem& problem, const Solution& solution) {
  const Matrix<double>& model = solution.fit.archetypes;
  std::vector<Solution> optima{solution};
  Random random(options_.seed, -1);
  searchOptima(context_, set_, optima, getRefitBudget(set_, model.rows(), solution.rss, kMaxRivals),
               random);
  for (Solution& optimum : optima) {
    const std::vector<Index> matches = matchRows(context_, model, optimum.fit.archetypes);
    double distance = 0;
    for (Index j = 0; j < model.rows(); ++j)
      distance = std::max(distance, (model.row(j) - optimum.fit.archetypes.row(matches[j])).norm());
    if (distance < kMinRivalDistance) continue;
    // The optimum overfits the sample, so it is refined once before it is compared with the model.
    optimum.projectionResiduals.resize(0, 0);
    Loss loss(set_);
    loss.calibrate(context_, optimum.fit.archetypes, evaluateAllRows(problem, optimum).quadratic);
    optimum.fit = descend(context_, loss, optimum.fit, stopping_).fit;
    addStart(optimum.fit.archetypes, evaluateAllRows(problem, optimum).quadratic);
  }
}

Solution Resampler::descendFrom(Loss& loss, const Matrix<double>& archetypes,
                                Random& random) const {
  const WorkingSet& set = loss.set();
  const Index k = archetypes.rows();
  Fit fit = placeAtNearestRows(context_, set, archetypes, options_.isArchetypoids);
  if (options_.isArchetypoids) {
    SwapSearch swaps(context_, loss, stopping_.maxIterations, random);
    return swaps.search(std::move(fit), set.isWhole ? kRefitSwapBudget * set.size() * k : 0);
  }
  Faces faces(context_, set, fit);
  faces.setExpectedRss(1);  // Avoids the QR solver, which resolves the smallest distances.
  for (int step = 0; step < kProjectionSteps; ++step) {
    faces.step(fit, archetypes - fit.archetypes, Matrix<double>::Identity(k, k));
    faces.pruneCandidates();
  }
  if (set.isWhole && k > 1) {
    const SearchBudget budget = getRefitBudget(set, k, loss.evaluate(context_, archetypes).rss, 1);
    std::vector<Solution> optima{{std::move(fit)}};
    searchOptima(context_, set, optima, budget, random);
    fit = std::move(optima[0].fit);
  }
  return descend(context_, loss, std::move(fit), stopping_);
}

Matrix<double> Resampler::refit(Random random) const {
  std::vector<Index> counts(set_.size());
  while (std::count(counts.begin(), counts.begin() + set_.lossRows, 0) == set_.lossRows) {
    for (Index& count : counts) count = drawPoisson(random);
  }
  const WorkingSet resample = applyCounts(set_, counts);
  if (set_.isWhole) {
    Loss loss(resample);
    return descendFrom(loss, starts_[0].archetypes, random).fit.archetypes;
  }
  WorkingSet reweighted = set_;
  for (Index i = 0; i < set_.lossRows; ++i)
    reweighted.weights[i] *= 1 + std::sqrt(probabilities_[i]) * (counts[i] - 1);
  std::optional<Solution> best;
  for (const auto& [archetypes, exact, estimate] : starts_) {
    QuadraticModel model = Loss(reweighted).evaluate(context_, archetypes);
    model.rss += exact.rss - estimate.rss;
    model.negativeGradient += exact.negativeGradient - estimate.negativeGradient;
    if (best && !(model.rss < kMaxRivalRssRatio * best->rss)) continue;
    Loss loss(resample);
    loss.calibrate(context_, archetypes, model);
    Solution solution = descendFrom(loss, archetypes, random);
    if (!best || solution.rss < best->rss) best = std::move(solution);
  }
  return std::move(best->fit.archetypes);
}

}  // namespace exemplars::archetypes
