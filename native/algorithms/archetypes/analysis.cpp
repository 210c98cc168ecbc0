#include "algorithms/archetypes/analysis.h"

#include <numeric>

#include "algorithms/archetypes/archetypoids.h"
#include "algorithms/archetypes/outliers.h"
#include "algorithms/archetypes/solver.h"
#include "algorithms/archetypes/transform.h"
#include "core/subtask_context.h"

namespace exemplars::archetypes {
namespace {

// Keeps the squared distance of an initial archetype from the data finite.
constexpr double kMaxInitDistance = 1e100;

Matrix<double> getInitialArchetypes(Context& context, const Dataset& data,
                                    const Standardizer& scaler, const FitOptions& options) {
  if (!options.initRows.empty()) {
    return scaler.transform(context, data.gather(context, options.initRows).points());
  }
  const Points& init = options.init;
  for (Index row = 0; row < init.rows; ++row) {
    for (Index c = 0; c < init.columns; ++c) {
      const double value = init.at(row, c);
      if (std::abs(value - scaler.centre[c]) * scaler.factor[c] <= kMaxInitDistance) continue;
      throw Error(getRangeErrorCode(value),
                  "init: row " + formatNumber(row) + ", column " + formatNumber(c) + " is " +
                      formatNumber(value) +
                      "; expected a finite number on the scale of the points");
    }
  }
  return scaler.transform(context, init);
}

Solution solveMean(Context& context, const Dataset& data, const Standardizer& scaler) {
  Fit fit{Matrix<double>::Zero(1, scaler.stride()), {{}}};
  const Index step = ceilDiv(kGatherValues, data.columns());
  for (Index first = 0; first < data.rows(); first += step) {
    std::vector<Index> indices(std::min(step, data.rows() - first));
    std::iota(indices.begin(), indices.end(), first);
    const Sample rows = data.gather(context, indices);
    for (const Index index : indices) {
      const double weight = rows.points().weight(index - first);
      if (weight > 0) fit.sources[0].push_back({index, weight / scaler.weight});
    }
  }
  if (fit.sources[0].empty()) throw createInputChangedError();
  return {std::move(fit), scaler.variance > 0 ? 1.0 : 0.0, true, Array<double>::Ones(1)};
}

// The best of all restarts for each k. `init` is scaled.
std::vector<Solution> solveRange(const Problem& problem, const FitOptions& options,
                                 const Matrix<double>& init) {
  const auto& [context, data, scaler, meanScaler, tuning] = problem;
  std::vector<Solution> solutions;
  const double runs = (options.maxK - options.minK + 1.0) * options.restarts;
  for (Index k = options.minK; k <= options.maxK; ++k) {
    Solution best{.fit = {}, .rss = kInfinity};
    for (Index restart = 0; restart < (k == 1 ? 1 : options.restarts); ++restart) {
      SubtaskContext subtask(context, ((k - options.minK) * options.restarts + restart) / runs,
                             1 / runs);
      Solver solver({subtask, data, scaler, meanScaler, tuning}, options.stopping,
                    Random(options.seed, restart * kMaxVertices + k), restart > 0);
      Solution solution;
      if (k == 1) {
        solution = data.rows() <= tuning.meanRowsPerColumn * data.columns()
                       ? solveMean(context, data, scaler)
                       : solver.solveFromPoints(Matrix<double>::Zero(1, scaler.stride()));
      } else if (restart == 0 && init.size() > 0) {
        solution = solver.solveFromPoints(init);
      } else if (restart == 0 && k > std::max<Index>(options.minK, 2)) {
        solution = solver.solveFromSmaller(solutions.back());
      } else {
        solution = solver.solveFromSeeds(k);
      }
      if (solution.rss < best.rss) best = std::move(solution);
    }
    if (best.fit.size() == 0) throw createInputChangedError();
    solutions.push_back(std::move(best));
  }
  return solutions;
}

// Starts from `init` if there is one, and otherwise from the archetypes of each k.
std::vector<Solution> solveForArchetypoids(const Problem& problem, const FitOptions& options,
                                           const Matrix<double>& init) {
  if (init.size() > 0 && options.restarts == 1)
    return {solveArchetypoids(problem, init, 0, options)};
  const auto& [context, data, scaler, meanScaler, tuning] = problem;
  SubtaskContext subtask(context, 0, 0.5);
  const Problem subproblem{subtask, data, scaler, meanScaler, tuning};
  std::vector<Solution> solutions = solveRange(subproblem, options, init);
  const double step = 0.5 / solutions.size();
  for (Index index = 0; index < std::ssize(solutions); ++index) {
    subtask.moveTo(0.5 + step * index, step);
    Solution& solution = solutions[index];
    solution = solveArchetypoids(subproblem, solution.fit.archetypes, options.restarts, options);
    if (index == 0 || solution.rss <= solutions[index - 1].rss) continue;
    // Swaps never raise the RSS, and this start contains the smaller hull.
    const Solution& smaller = solutions[index - 1];
    solution.fit.archetypes.topRows(smaller.fit.size()) = smaller.fit.archetypes;
    solution = solveArchetypoids(subproblem, solution.fit.archetypes, 0, options);
  }
  return solutions;
}

void scoreOnAllRows(const Problem& problem, Solution& solution) {
  const QuadraticModel exact = evaluateAllRows(problem, {solution.fit, 0}).quadratic;
  solution.rss = exact.rss;
  solution.shares = exact.shares;
}

// The method of Mair and Brefeld: the coreset replaces the data, in the loss and as sources.
std::vector<Solution> solveOnCoreset(const Problem& problem, const FitOptions& options,
                                     const Matrix<double>& init) {
  const auto& [context, data, scaler, meanScaler, tuning] = problem;
  const auto coreset = drawCoreset(context, data, meanScaler, *options.coreset, options.seed);
  const Matrix<double> rows =
      scaler.transform(context, data.gather(context, coreset.indices).points())
          .leftCols(scaler.columns);
  std::vector<double> weights = coreset.weights;
  for (double& weight : weights) weight /= scaler.weight;
  const MemoryDataset sampleData(Points::of(rows, weights.data()));
  const Standardizer centred = Standardizer::fit(context, sampleData, false);
  // Keep the inliers' scaler, since centring on the mean would round them to one point.
  const Standardizer sampleScaler =
      &scaler == &meanScaler
          ? centred
          : Standardizer(Array<double>::Zero(scaler.columns), centred.deviation, 1, centred.weight);
  const Matrix<double> unpadded = init.leftCols(init.size() > 0 ? scaler.columns : 0);
  std::vector<Solution> solutions =
      solveRange({context, sampleData, sampleScaler, centred, tuning}, options,
                 init.size() > 0 ? sampleScaler.transform(context, Points::of(unpadded)) : init);

  for (Index index = 0; index < std::ssize(solutions); ++index) {
    Fit& fit = solutions[index].fit;
    fit.archetypes *= std::sqrt(sampleScaler.getSquaredUnit());
    fit.archetypes.rowwise() += sampleScaler.centre.matrix().transpose();
    for (auto& sources : fit.sources) {
      for (Source& source : sources) source.index = coreset.indices[source.index];
    }
    scoreOnAllRows(problem, solutions[index]);
    if (index == 0 || solutions[index].rss <= solutions[index - 1].rss) continue;
    // Better on the coreset but worse on all rows: keep the smaller fit, with the new archetype.
    const Solution& smaller = solutions[index - 1];
    fit.archetypes.topRows(smaller.fit.size()) = smaller.fit.archetypes;
    std::ranges::copy(smaller.fit.sources, fit.sources.begin());
    scoreOnAllRows(problem, solutions[index]);
    solutions[index].rss = std::min(solutions[index].rss, smaller.rss);
  }
  return solutions;
}

Diagnostics getDiagnostics(const Solution& solution, const FitOptions& options) {
  const TerminationReason reason =
      solution.converged ? TerminationReason::kConverged : TerminationReason::kMaxIterations;
  if (solution.isExact) return {"enumeration", solution.iterations, TerminationReason::kExact};
  if (options.isArchetypoids)
    return {solution.isSampled ? "sampledSwaps" : "swaps", solution.iterations, reason};
  constexpr const char* kNames[3][2] = {{"alternating", "sampledAlternating"},
                                        {"coordinateDescent", "sampledCoordinateDescent"},
                                        {"gaussNewton", "sampledGaussNewton"}};
  const int method = solution.usedNewton ? 2 : solution.usedCoordinateDescent;
  const bool isMean = solution.fit.size() == 1 && solution.iterations == 0;
  if (isMean && !options.coreset) return {"mean", 0, TerminationReason::kExact};
  return {options.coreset ? "coreset" : kNames[method][solution.isSampled], solution.iterations,
          reason};
}

}  // namespace

double estimateSeconds(const Dataset& data, const FitOptions& options) {
  const double fits = (options.maxK - options.minK + 1.0) * options.restarts + options.isRobust +
                      options.isArchetypoids + options.refitCount / 2.0;
  const double projections = 6.0 * data.rows() + 300.0 * std::min<Index>(data.rows(), 2000);
  return estimateProjectionSeconds(fits * projections, options.maxK, data.columns());
}

Model fitModel(Context& context, const Dataset& data, Index k, const FitOptions& options) {
  const Standardizer scaler = Standardizer::fit(context, data, options.standardize);
  const auto solveIn = [&](const Standardizer& fitted, const FitOptions& request) {
    return (request.isArchetypoids ? solveForArchetypoids
            : request.coreset ? solveOnCoreset
                              : solveRange)({context, data, fitted, scaler, options.tuning},
                                            request,
                                            getInitialArchetypes(context, data, fitted, request));
  };
  std::vector<Solution> solutions = solveIn(scaler, options);
  const std::optional<Standardizer> inliers =
      findInlierScaler(context, data, scaler, solutions.back().rss);
  if (inliers && options.maxK > 1) {
    FitOptions request = options;
    request.minK = std::max<Index>(options.minK, 2);  // The mean needs no second fit.
    for (Solution& solution : solveIn(*inliers, request)) {
      solution.rss *= inliers->variance / scaler.variance;
      Solution& first = solutions[solution.fit.size() - options.minK];
      if (solution.rss <= first.rss + kMinResolvedRss) first = std::move(solution);
    }
    rejectFarOutliers(context, data, *inliers, solutions.back().fit);
  }
  rejectDominantColumn(context, data, inliers.value_or(scaler),
                       solutions.back().rss * scaler.variance);
  // A warm start preserves the order of its archetypes.
  const bool hasInit = options.init.rows > 0 || !options.initRows.empty();
  Model model = createModel(context, data, scaler, std::move(solutions), k, hasInit);
  model.diagnostics = getDiagnostics(model.solution, options);
  return model;
}

}  // namespace exemplars::archetypes
