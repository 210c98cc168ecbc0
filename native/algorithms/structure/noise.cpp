#include "algorithms/structure/noise.h"

#include <cmath>

#include "algorithms/structure/centroids.h"

namespace exemplars::structure {
namespace {

constexpr Index kCentreCounts[] = {2, 3, 4, 5, 7, 10};
constexpr Index kMaxCentres = 128, kMinItemsPerCentre = 3;
constexpr Index kNoiseDraws = 24;
// The sample's log distance ratio must be below that of the noise by both of these: a number of
// the noise's standard deviations, and a margin for noise that is not quite a box.
constexpr double kMinNoiseDeviations = 4, kMinLogRatioGap = 0.12;

Matrix<double> drawNoise(const Matrix<double>& axes, const Array<double>& weights, Random& random) {
  Matrix<double> noise(axes.rows(), axes.cols());
  for (Index c = 0; c < axes.rows(); ++c) {
    double sumOfSquares = 0;
    for (Index i = 0; i < axes.cols(); ++i) sumOfSquares += weights[i] * axes(c, i) * axes(c, i);
    // The width of a uniform distribution is proportional to its standard deviation.
    const double width = std::sqrt(sumOfSquares);
    for (Index i = 0; i < axes.cols(); ++i) noise(c, i) = width * random.uniform();
  }
  return noise;
}

bool beatsNoiseAtK(Context& context, const Sample& scores, Index k, double maxValleyRatio,
                   Random random) {
  // k centres span k - 1 dimensions. Any others only dilute the contrast.
  const Matrix<double> axes =
      scores.values.leftCols(std::min(k - 1, scores.values.cols())).transpose();
  const Array<double> weights = scores.weights;
  const CentroidFit fit(context, axes, weights, k, random);
  // One skewed cloud also clusters better than uniform noise, but has no valley.
  if (fit.getValleyRatio() >= maxValleyRatio) return false;

  const std::uint64_t seed = random.bits();
  Array<double> logRatios(kNoiseDraws);
  context.parallelFor(kNoiseDraws, [&](Index draw, int) {
    Random stream(seed, draw);
    const Matrix<double> noise = drawNoise(axes, weights, stream);
    logRatios[draw] = std::log(CentroidFit(context, noise, weights, k, stream).getDistanceRatio());
  });
  const double mean = logRatios.mean();
  const double deviation = std::sqrt((logRatios - mean).square().sum() / (kNoiseDraws - 1));
  return mean - std::log(fit.getDistanceRatio()) >
         std::max(kMinNoiseDeviations * deviation, kMinLogRatioGap);
}

}  // namespace

bool clustersBetterThanNoise(Context& context, const Sample& scores, Index k, double maxValleyRatio,
                             std::uint64_t seed) {
  std::vector<Index> counts{std::clamp<Index>(k, 2, kMaxCentres)};
  for (const Index count : kCentreCounts) {
    if (count != counts[0]) counts.push_back(count);
  }
  return std::ranges::any_of(counts, [&](Index count) {
    return kMinItemsPerCentre * count <= scores.values.rows() &&
           beatsNoiseAtK(context, scores, count, maxValleyRatio, Random(seed, count));
  });
}

}  // namespace exemplars::structure
