#include "algorithms/kmedoids/bound/volume.h"

#include <algorithm>

namespace exemplars::kmedoids {
namespace {

constexpr double kStepGrowth = 1.1, kStepDecay = 0.66, kMaxStepFactor = 2;
// Of Options::maxAveragingWeight.
constexpr double kMinAveragingShare = 0.1;
// Options::maxAveragingWeight stops decaying here.
constexpr double kFinalAveragingWeight = 0.03;

}  // namespace

VolumeAlgorithm::VolumeAlgorithm(std::vector<double> start, std::span<const double> lower,
                                 std::span<const double> upper, std::span<const double> scales,
                                 const Options& options)
    : lower_(lower),
      upper_(upper),
      scales_(scales),
      options_(options),
      bestPoint_(std::move(start)),
      direction_(bestPoint_.size()) {
  for (std::size_t j = 0; j < bestPoint_.size(); ++j)
    bestPoint_[j] = std::max(lower[j], std::min(bestPoint_[j], upper[j]));
  trialPoint_ = bestPoint_;
}

double VolumeAlgorithm::advance(double value, std::span<const double> subgradient, double target) {
  const Index size = std::ssize(direction_);
  const double *fresh = subgradient.data(), *scales = scales_.data();
  double* average = direction_.data();
  double freshSquare = 0, product = 0, averageSquare = 0;
#pragma omp simd reduction(+ : freshSquare, product, averageSquare)
  for (Index j = 0; j < size; ++j) {
    freshSquare += scales[j] * fresh[j] * fresh[j];
    product += scales[j] * fresh[j] * average[j];
    averageSquare += scales[j] * average[j] * average[j];
  }
  // The weight that minimises the norm of the new average.
  const double curvature = freshSquare - 2 * product + averageSquare;
  const double maxWeight = options_.maxAveragingWeight;
  double weight = curvature > 0 ? (averageSquare - product) / curvature : maxWeight;
  weight = std::clamp(weight, kMinAveragingShare * maxWeight, maxWeight);
  if (bestValue_ == -kInfinity) weight = 1;
  for (Index j = 0; j < size; ++j) average[j] += weight * (fresh[j] - average[j]);

  if (value > bestValue_) {
    bestValue_ = value;
    bestPoint_.swap(trialPoint_);
    failureCount_ = 0;
    if (product >= 0)
      options_.stepFactor = std::min(options_.stepFactor * kStepGrowth, kMaxStepFactor);
  } else if (++failureCount_ >= options_.maxFailures) {
    failureCount_ = 0;
    options_.stepFactor *= kStepDecay;
    if (options_.maxAveragingWeight > kFinalAveragingWeight)
      options_.maxAveragingWeight *= options_.averagingDecay;
  }
  moveTrialPoint(target);
  return weight;
}

void VolumeAlgorithm::moveTrialPoint(double target) {
  const Index size = std::ssize(direction_);
  const double *average = direction_.data(), *scales = scales_.data(), *best = bestPoint_.data();
  const double *lower = lower_.data(), *upper = upper_.data();
  double square = 0;
#pragma omp simd reduction(+ : square)
  for (Index j = 0; j < size; ++j) {
    const double limit = average[j] > 0 ? upper[j] : lower[j];
    const double term = scales[j] * average[j] * average[j];
    square += best[j] == limit ? 0 : term;
  }
  const double step = square > 0 ? options_.stepFactor * (target - bestValue_) / square : 0;
  double* trial = trialPoint_.data();
#pragma omp simd
  for (Index j = 0; j < size; ++j) {
    const double moved = best[j] + step * (scales[j] * average[j]);
    const double capped = moved < upper[j] ? moved : upper[j];
    trial[j] = capped > lower[j] ? capped : lower[j];
  }
}

}  // namespace exemplars::kmedoids
