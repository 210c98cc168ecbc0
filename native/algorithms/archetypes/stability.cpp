#include "algorithms/archetypes/stability.h"

#include "algorithms/archetypes/matching.h"
#include "algorithms/archetypes/resampler.h"
#include "core/summary.h"

namespace exemplars::archetypes {
namespace {

constexpr double kIntervalTail = 0.025;

// Interpolates between the order statistics, and sorts `values`.
double interpolateQuantile(std::vector<double>& values, double fraction) {
  // NaN has no order. It arises only if the caller overwrites the rows.
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
    throw createInputChangedError();
  std::ranges::sort(values);
  const double rank = fraction * (values.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], rank - below);
}

// Each refit's scaled archetypes, in the order of the model's.
std::vector<Matrix<double>> computeRefits(const Problem& problem, const Solution& solution,
                                          const FitOptions& options) {
  Context& context = problem.context;
  const Matrix<double>& archetypes = solution.fit.archetypes;
  context.reserveMemory(8.0 * options.refitCount * archetypes.size(), "the bootstrap refits");
  const Resampler resampler(problem, solution, options);
  std::vector<Matrix<double>> refits(options.refitCount);
  context.parallelFor(options.refitCount, [&](Index index, int) {
    context.reportProgress("bootstrap", static_cast<double>(index) / options.refitCount);
    const Matrix<double> refit = resampler.refit(Random(~options.seed, index));
    if (!std::isfinite(refit.sum())) throw createInputChangedError();
    const std::vector<Index> matches = matchRows(context, archetypes, refit);
    refits[index] = refit;
    for (Index j = 0; j < refit.rows(); ++j) refits[index].row(j) = refit.row(matches[j]);
  });
  return refits;
}

}  // namespace

Stability computeStability(Context& context, const Dataset& data, const Model& model,
                           const FitOptions& options) {
  const Standardizer& scaler = model.scaler;
  Solution solution{model.solution.fit, model.solution.rss};
  const Matrix<double>& archetypes = solution.fit.archetypes =
      scaler.transform(context, Points::of(model.archetypes));
  const auto refits =
      computeRefits({context, data, scaler, scaler, options.tuning}, solution, options);

  const Array<double> deviations = summarize(context, data).variance.sqrt();
  const double columnCount = std::max<Index>((deviations > 0).count(), 1);
  const Index k = archetypes.rows();
  Stability stability{Array<double>(k), model.archetypes, model.archetypes};
  context.parallelFor(k, [&](Index j, int) {
    std::vector<double> shifts(refits.size()), displacements(refits.size());
    for (Index c = 0; c < scaler.columns; ++c) {
      context.throwIfCancelled();
      if (!(deviations[c] > 0)) continue;
      for (std::size_t index = 0; index < refits.size(); ++index) {
        shifts[index] = (refits[index](j, c) - archetypes(j, c)) / scaler.factor[c];
        displacements[index] += std::pow(shifts[index] / deviations[c], 2) / columnCount;
      }
      stability.lower(j, c) += interpolateQuantile(shifts, kIntervalTail);
      stability.upper(j, c) += interpolateQuantile(shifts, 1 - kIntervalTail);
    }
    for (double& displacement : displacements) displacement = std::sqrt(displacement);
    stability.displacements[j] = interpolateQuantile(displacements, 0.5);
  });
  return stability;
}

}  // namespace exemplars::archetypes
