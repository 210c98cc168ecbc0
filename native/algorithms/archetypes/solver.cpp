#include "algorithms/archetypes/solver.h"

#include "algorithms/archetypes/candidates.h"
#include "algorithms/archetypes/faces.h"

namespace exemplars::archetypes {
namespace {

// 0 for a tolerance of 1e-2 or more, and 1 for 1e-5 or less.
double getSearchScale(double tolerance) {
  return std::pow(std::clamp((-std::log10(tolerance) - 2) / 3, 0.0, 1.0), 2);
}

}  // namespace

WorkingSet Solver::drawInitialSet(Index k, const Fit& fit) {
  const Index rows = tuning.initialRowFactor * (k + 15);
  return shouldUseAllRows(*this, rows) ? WorkingSet::loadAll(*this)
                                       : drawCoresetSet(*this, rows, fit, random_.bits());
}

Solution Solver::solveFromSeeds(Index k) {
  Fit fit;
  const WorkingSet set = drawInitialSet(k, fit);
  Loss loss(set);
  seedArchetypes(context, loss, fit, k, isRestart_ ? Seeding::kRandom : Seeding::kFurthest,
                 random_);
  return solve(set, std::move(fit));
}

Solution Solver::solveFromSmaller(const Solution& smaller) {
  Fit fit = smaller.fit;
  const WorkingSet set = drawInitialSet(fit.size() + 1, fit);
  Loss loss(set);
  seedArchetypes(context, loss, fit, fit.size() + 1, Seeding::kFurthest, random_);
  Solution solution = solve(set, fit);
  if (solution.rss <= smaller.rss) return solution;
  // The search overfitted a sample. Refinement is monotone, and `fit` contains the smaller hull.
  solution = refine({std::move(fit)});
  solution.rss = std::min(solution.rss, smaller.rss);  // It can be higher only by rounding error.
  return solution;
}

Solution Solver::solveFromPoints(const Matrix<double>& targets) {
  std::optional<WorkingSet> set = drawInitialSet(targets.rows(), {});
  Fit fit = placeAtNearestRows(context, *set, targets);
  for (Index pass = 0; set; ++pass) {
    Faces(context, *set, fit).projectTargets(fit, targets);
    if (set->isWhole || pass == tuning.maxProjectionPasses) break;
    set = findCandidates(*this, fit, targets);
  }
  return refine({std::move(fit)});
}

Solution Solver::solve(const WorkingSet& initialSet, Fit fit) {
  context.reportProgress("start", 0.05);
  Loss loss(initialSet);
  const double tolerance = std::max(tuning.initialTolerance, stopping_.tolerance);
  Solution start = descend(context, loss, std::move(fit), {tolerance, stopping_.maxIterations});
  if (start.converged) return refine(searchInStages(std::move(start)));
  const QuadraticModel exact = evaluateAllRows(*this, start).quadratic;
  start.rss = exact.rss;
  start.shares = exact.shares;
  start.isSampled = !initialSet.isWhole;
  return start;
}

// Many trials on a small sample, a few on one twice as large, and a final ranking on a third.
Solution Solver::searchInStages(Solution start) {
  const Index k = start.fit.size(), firstRows = tuning.searchRowFactor * (k + 20);
  if (tuning.firstStageTrials == 0 || getSearchScale(stopping_.tolerance) == 0) return start;
  std::vector<Solution> optima{std::move(start)};
  std::optional<Evaluation> evaluation;
  // Returns whether the search is complete.
  const auto runStage = [&](Index rows, double trialsPerArchetype, double seconds) {
    const bool isWhole = shouldUseAllRows(*this, rows);
    if (!isWhole && !evaluation)
      evaluation = evaluateAllRows(*this, optima[0], 4 * firstRows, rows / 2, random_.bits());
    const WorkingSet set =
        isWhole ? WorkingSet::loadAll(*this) : loadSample(*this, *evaluation, rows, optima);
    const SearchBudget budget = getBudget(optima[0], set.size(), trialsPerArchetype, seconds);
    const SearchOutcome outcome = searchOptima(context, set, optima, budget, random_);
    // The first sample is reused, unless it was drawn by the residuals of a worse fit.
    if (outcome == SearchOutcome::kImproved && rows == firstRows) evaluation.reset();
    return isWhole || outcome == SearchOutcome::kSingleBasin;
  };
  context.reportProgress("search", 0.1);
  if (runStage(firstRows, tuning.firstStageTrials, tuning.firstStageSeconds)) return optima[0];
  context.reportProgress("search", 0.35);
  // Trials on a larger sample cost more and gain less, so a short search reduces them twice.
  const double secondStageTrials = getEffort(optima[0]) * tuning.secondStageTrials;
  if (runStage(2 * firstRows, secondStageTrials, tuning.secondStageSeconds)) return optima[0];
  if (optima.size() > 1) runStage(4 * firstRows, 0, 0);
  return optima[0];
}

// The fraction of the full search. Optima differ by a small part of the variance that they explain.
double Solver::getEffort(const Solution& start) const {
  if (isRestart_ || !tuning.isDiffuse(scaler.columns, start.rss)) return 1;
  return std::clamp(tuning.effortFactor * (1 / start.rss - 1), 0.0, 1.0);
}

SearchBudget Solver::getBudget(const Solution& start, Index rows, double trialsPerArchetype,
                               double seconds) const {
  const Index k = start.fit.size(), columns = scaler.columns;
  const double effort = getEffort(start);
  const double trials = std::min<double>(std::round(effort * trialsPerArchetype * k), rows);
  const double trialSeconds = 1e-9 * rows * (600 + 30 * k + 10 * columns + 0.8 * k * columns);
  const double scale = getSearchScale(stopping_.tolerance);
  return {static_cast<Index>(std::ceil(scale * trials)),
          static_cast<Index>(std::ceil(scale * std::max(seconds / trialSeconds, tuning.minTrials))),
          std::max<Index>(1, std::lround(effort * tuning.maxOptima))};
}

Solution Solver::refine(Solution current) {
  const double finalTolerance = tuning.toleranceMargin * stopping_.tolerance;
  Index rows = tuning.refineRowFactor * (current.fit.size() + 20);
  Index remaining = stopping_.maxIterations, iterationLimit = remaining;
  Solution best{.fit = current.fit, .rss = kInfinity, .isSampled = true};
  QuadraticModel exact;
  for (Index round = 0; !shouldUseAllRows(*this, rows); ++round) {
    context.reportProgress("refine", 1 - 0.4 / (1 + round / 2.0));
    const bool hasQueriedExtremes = current.projectionResiduals.size() > 0;
    Evaluation evaluation = evaluateAllRows(*this, current, rows, 0, random_.bits());
    const double gain = best.rss - evaluation.quadratic.rss, predictedGain = best.rss - current.rss;
    if (gain > 0) {
      exact = std::move(evaluation.quadratic);
      best.fit = current.fit;
      best.rss = exact.rss;
      best.shares = exact.shares;
      best.converged = exact.rss <= kZeroRss;
    }
    if (best.converged || remaining == 0) return best;

    const WorkingSet set = loadSample(*this, evaluation, rows, {&best, 1});
    // As in a trust region: if the sample overestimated the gain, take fewer steps and enlarge it.
    const bool isGainBelowPrediction = gain < tuning.minSampleGainRatio * predictedGain;
    iterationLimit = isGainBelowPrediction ? std::max<Index>(1, current.iterations / 2)
                                           : std::min(2 * iterationLimit, remaining);
    if (isGainBelowPrediction) rows = clampSampleSize(*this, 2 * rows);

    Loss loss(set);
    loss.calibrate(context, best.fit.archetypes, exact);
    const double tolerance =
        std::max(finalTolerance,
                 std::min(tuning.gainFraction * std::abs(gain) / best.rss, tuning.maxTolerance));
    current = descend(context, loss, best.fit, {tolerance, std::min(iterationLimit, remaining)});
    remaining -= current.iterations;
    best.iterations += current.iterations;
    best.usedNewton |= current.usedNewton;
    best.usedCoordinateDescent |= current.usedCoordinateDescent;
    const bool isStationary = current.converged || (isGainBelowPrediction && remaining > 0);
    best.converged = hasQueriedExtremes && isStationary &&
                     stopping_.isNegligible(best.rss - current.rss, best.rss);
    if (best.converged) return best;
  }

  context.reportProgress("refine", 0.9);
  const WorkingSet set = WorkingSet::loadAll(*this);
  Loss loss(set);
  current = descend(context, loss, std::move(best.fit), {finalTolerance, remaining});
  if (!std::isfinite(current.rss)) throw createInputChangedError();
  current.iterations += best.iterations;
  return current;
}

}  // namespace exemplars::archetypes
