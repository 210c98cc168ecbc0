#include "algorithms/archetypes/k_choice.h"

#include <numeric>

#include "algorithms/archetypes/solver.h"
#include "core/subtask_context.h"

namespace exemplars::archetypes {
namespace {

constexpr Index kChoiceRows = 3000;
// It leaves in a short search, since a poor optimum at k - 1 would look like an elbow at k.
constexpr double kChoiceTolerance = 1e-3;
// The archetypes after k that its gain is compared with.
constexpr Index kLookahead = 3;
// The score from which a k is an elbow.
constexpr double kMinElbowScore = 1.5;
// Fractions of the variance: the smallest RSS that counts, and the gain that halves a score. In few
// dimensions the RSS keeps falling steeply, by amounts that describe single rows.
constexpr double kRssFloor = 1e-6, kMarginalGain = 2e-3;
// The error of a fit, in log RSS.
constexpr double kLogGainError = 3e-3;

// The RSS of each k, as a fraction of the variance.
struct RssCurve {
  std::vector<double> rss;  // Indexed by k.
  Index rowCount;

  double getLogGain(Index k) const {
    return k > 1 ? std::log((rss[k - 1] + kRssFloor) / (rss[k] + kRssFloor)) : 0;
  }

  // The gain of archetype k over that of the next ones, which fit only noise if k is right. It
  // adapts the growth ratio of Ahn and Horenstein (2013) from eigenvalues to archetypes.
  double getGainRatio(Index k) const {
    // One archetype for each row fits any data.
    if (k <= 1 || k >= rowCount) return 0;
    const double gain = rss[k - 1] - rss[k];
    if (!(gain > kRssFloor)) return 0;
    double meanNext = 0;
    for (Index next = k + 1; next <= k + kLookahead; ++next)
      meanNext += getLogGain(next) / kLookahead;
    const double baseline = std::max({0.0, getLogGain(k + 1), meanNext}) + kLogGainError;
    return getLogGain(k) / baseline * gain / (gain + kMarginalGain);
  }

  // Of two elbows in a row the later wins: its archetype is weaker, but still above the noise.
  double getScore(Index k) const {
    const double ratio = getGainRatio(k);
    if (ratio < kMinElbowScore) return ratio;
    return std::max(ratio, std::nextafter(getGainRatio(k - 1), kInfinity));
  }
};

Sample drawChoiceSample(Context& context, const Dataset& data, const FitOptions& options) {
  const Standardizer scaler = Standardizer::fit(context, data, options.standardize);
  if (data.rows() <= kChoiceRows) {
    std::vector<Index> indices(data.rows());
    std::iota(indices.begin(), indices.end(), 0);
    return data.gather(context, indices);
  }
  const auto draws = coreset::drawCoreset(
      context, data, scaler, {kChoiceRows, coreset::Method::kLightweight}, options.seed);
  Sample sample = data.gather(context, draws.indices);
  for (Index i = 0; i < sample.weights.size(); ++i)
    sample.weights[i] = draws.weights[i] / scaler.weight;
  return sample;
}

// Fits only the k that the scores of the range need, each from its own seeds.
RssCurve computeRssCurve(Context& context, const Sample& sample, const FitOptions& options) {
  const MemoryDataset data(sample.points());
  const Standardizer scaler = Standardizer::fit(context, data, options.standardize);
  RssCurve curve{std::vector<double>(options.maxK + kLookahead + 1),
                 std::ranges::count_if(sample.weights, [](double weight) { return weight > 0; })};
  curve.rss[1] = scaler.variance > 0 ? 1 : 0;
  const Index first = std::max<Index>(options.minK - 2, 2);
  const Index count = std::min(options.maxK + kLookahead + 1, curve.rowCount) - first;
  context.parallelFor(std::max<Index>(count, 0), [&](Index task, int) {
    context.reportProgress("choose k", static_cast<double>(task) / count);
    const Index k = first + task;
    SubtaskContext silent(context);
    Solver solver({silent, data, scaler, scaler, options.tuning},
                  {kChoiceTolerance, options.stopping.maxIterations}, Random(options.seed, k),
                  false);
    curve.rss[k] = solver.solveFromSeeds(k).rss;
  });
  return curve;
}

}  // namespace

KChoice chooseK(Context& context, const Dataset& data, const FitOptions& options) {
  const RssCurve curve =
      computeRssCurve(context, drawChoiceSample(context, data, options), options);
  Index best = options.minK;
  for (Index k = best + 1; k <= options.maxK; ++k) {
    if (curve.getScore(k) > curve.getScore(best)) best = k;
  }
  const auto getGain = [&](Index k) { return std::max(0.0, -std::expm1(-curve.getLogGain(k))); };
  KChoice choice{best, curve.getScore(best) >= kMinElbowScore, getGain(best)};
  for (Index next = best + 1; next <= best + kLookahead; ++next)
    choice.nextGain = std::max(choice.nextGain, getGain(next));
  return choice;
}

}  // namespace exemplars::archetypes
