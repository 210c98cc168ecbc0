#include "algorithms/archetypes/archetypoids.h"

#include <numeric>

#include "algorithms/archetypes/candidates.h"
#include "algorithms/archetypes/sampler.h"
#include "algorithms/archetypes/swaps.h"

namespace exemplars::archetypes {
namespace {

// Most subsets exceed the best RSS within this many rows.
constexpr Index kEnumerationTileRows = 6;
// With more rows, the search is far quicker than even a small enumeration.
constexpr Index kMaxEnumerationRows = 64;
// Each round of swaps on a sample takes two passes.
constexpr Index kMaxSwapRounds = 4;
// The budget of the search on all rows, in projections: this many times (rows·k)², within limits.
constexpr double kSwapBudgetFactor = 0.9, kMinSwapBudget = 1e5;

double countSubsets(Index size, Index k) {
  double count = 1;
  for (Index i = 0; i < std::min(k, size - k); ++i) count *= (size - i) / (i + 1.0);
  return count;
}

// Advances positions[1…] to the next subset in lexicographic order, or returns false.
bool advanceSubset(std::vector<Index>& positions, Index size) {
  const Index k = positions.size();
  Index j = k - 1;
  while (j > 0 && positions[j] == size - k + j) --j;
  if (j == 0) return false;
  std::iota(positions.begin() + j, positions.end(), positions[j] + 1);
  return true;
}

struct BestSubset {
  double rss;
  std::vector<Index> positions;  // Empty if no subset is better than the bound.

  void merge(const BestSubset& later) {
    if (later.rss < rss) *this = later;
  }
};

// Tries every subset of the rows, and returns the best one if its RSS is below `bound`.
BestSubset enumerateSubsets(Context& context, const WorkingSet& set, Index k, double bound) {
  return context.parallelReduce(set.size() - k + 1, [&](Index firstPosition, int) {
    BestSubset best{bound, {}};
    std::vector<Index> positions(k);
    std::iota(positions.begin(), positions.end(), firstPosition);
    Matrix<double> vertices = set.rows.middleRows(firstPosition, k);
    Hull hull(context, vertices, set.columns);
    Projector projector(context, hull, bound, kEnumerationTileRows);
    do {
      for (Index j = 0; j < k; ++j) vertices.row(j) = set.rows.row(positions[j]);
      hull = Hull(context, vertices, set.columns);
      double rss = 0;
      for (Index first = 0; first < set.size() && rss < best.rss; first += kEnumerationTileRows) {
        const Index count = std::min(kEnumerationTileRows, set.size() - first);
        projector.loadTile(&set.rows(first, 0), count);
        for (Index i = 0; i < count && rss < best.rss; ++i)
          rss += set.weights[first + i] * projector.project(i);
      }
      if (rss < best.rss) best = {rss, positions};
    } while (advanceSubset(positions, set.size()));
    return best;
  });
}

Solution swapOnAllRows(const Problem& problem, const Matrix<double>& targets, Index effort,
                       Index maxSwaps, Random& random) {
  const auto& [context, data, scaler, meanScaler, tuning] = problem;
  const WorkingSet set = WorkingSet::loadAll(problem);
  const Index k = targets.rows(), size = set.size();
  Loss loss(set);
  SwapSearch swaps(context, loss, maxSwaps, random);
  Fit fit = placeAtNearestRows(context, set, targets, true);
  if (effort == 0 || k > size) return swaps.descend(std::move(fit), 4 * tuning.swapCandidates);
  if (size > kMaxEnumerationRows ||
      countSubsets(size, k) * size * getProjectionCost(k, set.columns) >
          tuning.maxEnumerationWork) {
    const double budget = std::max(kSwapBudgetFactor * size * size * k * k, kMinSwapBudget);
    return swaps.search(std::move(fit), std::min(budget, tuning.maxSwapBudget), effort);
  }
  Solution solution = swaps.descend(std::move(fit), tuning.swapCandidates);
  const BestSubset best = enumerateSubsets(context, set, k, solution.rss);
  for (Index j = 0; j < std::ssize(best.positions); ++j)
    set.setArchetype(solution.fit, j, best.positions[j]);
  const QuadraticModel model = loss.evaluate(context, solution.fit.archetypes);
  return {.fit = std::move(solution.fit),
          .rss = model.rss,
          .converged = true,
          .shares = model.shares,
          .iterations = solution.iterations,
          .isExact = true};
}

// Swaps on a calibrated sample, to which passes add the rows near the archetypoids. A round counts
// only if it lowers the RSS of all rows.
Solution swapOnSamples(const Problem& problem, const Matrix<double>& targets, Index sampleSize,
                       Index effort, Index maxSwaps, Random& random) {
  const auto& [context, data, scaler, meanScaler, tuning] = problem;
  const Index k = targets.rows(), poolSize = std::max(2 * tuning.swapCandidates, k / 4);
  Solution pool;
  pool.fit.sources = findNearestRows(problem, targets, poolSize);
  const WorkingSet nearest = loadSample(problem, {}, 0, {&pool, 1});
  if (nearest.size() == 0) throw createInputChangedError();
  Solution current{placeAtNearestRows(context, nearest, targets, true)};
  Solution best{.fit = {}, .rss = kInfinity, .converged = true, .isSampled = true};
  for (Index round = 0;; ++round) {
    context.reportProgress("swap", static_cast<double>(round) / (kMaxSwapRounds + 1));
    // A sample can predict an RSS near 0, which would not normalize the residuals.
    current.rss = round == 0 ? 1 : std::max(current.rss, best.rss / 2);
    const Evaluation evaluation =
        evaluateAllRows(problem, current, sampleSize, sampleSize / 16, random.bits());
    const QuadraticModel& exact = evaluation.quadratic;
    if (!(exact.rss < best.rss)) return best;
    best.fit = current.fit;
    best.rss = exact.rss;
    best.shares = exact.shares;
    best.iterations += current.iterations;
    best.converged = best.iterations < maxSwaps;
    if (!best.converged || round == kMaxSwapRounds) return best;

    if (round > 0) {
      for (auto& rows : findNearestRows(problem, best.fit.archetypes, poolSize))
        pool.fit.sources.push_back(std::move(rows));
    }
    const Solution candidates[] = {best, pool};
    const WorkingSet set = loadSample(problem, evaluation, sampleSize, candidates);
    Loss loss(set);
    loss.calibrate(context, best.fit.archetypes, exact);
    current =
        SwapSearch(context, loss, maxSwaps - best.iterations, random)
            .search(best.fit, round == 0 && effort > 1 ? tuning.maxSwapBudget : 0, effort - 1);
    if (current.iterations == 0) return best;
  }
}

}  // namespace

Solution solveArchetypoids(const Problem& problem, const Matrix<double>& targets, Index effort,
                           const FitOptions& options) {
  const Index k = targets.rows(), maxSwaps = options.stopping.maxIterations;
  const Index sampleSize = problem.tuning.searchRowFactor * (k + 20);
  Random random(options.seed, k);
  Solution solution = shouldUseAllRows(problem, 2 * sampleSize)
                          ? swapOnAllRows(problem, targets, effort, maxSwaps, random)
                          : swapOnSamples(problem, targets, sampleSize, effort, maxSwaps, random);
  if (!std::isfinite(solution.rss)) throw createInputChangedError();
  return solution;
}

}  // namespace exemplars::archetypes
