#include "algorithms/structure/centroids.h"

#include <cmath>

namespace exemplars::structure {
namespace {

constexpr int kSeedingTrials = 3, kLloydIterations = 6;

}  // namespace

CentroidFit::CentroidFit(Context& context, const Matrix<double>& axes, const Array<double>& weights,
                         Index k, Random& random)
    : axes_(axes), weights_(weights), centres_(k, axes.rows()), labels_(axes.cols()) {
  seedCentres(context, random);
  assignItems(context);
  for (int iteration = 0; iteration < kLloydIterations; ++iteration) {
    moveCentres();
    assignItems(context);
  }
}

Array<double> CentroidFit::computeSquaredDistances(const double* point) const {
  Array<double> distances = Array<double>::Zero(axes_.cols());
  for (Index c = 0; c < axes_.rows(); ++c)
    distances += (axes_.row(c).array().transpose() - point[c]).square();
  return distances;
}

// Greedy k-means++ (Arthur and Vassilvitskii, 2007).
void CentroidFit::seedCentres(Context& context, Random& random) {
  Array<double> nearest = Array<double>::Constant(axes_.cols(), kInfinity), masses = weights_;
  for (Index j = 0; j < centres_.rows(); ++j) {
    context.throwIfCancelled();
    Array<double> best;
    for (int trial = 0; trial < kSeedingTrials; ++trial) {
      double remaining = random.uniform() * masses.sum();
      Index row = 0;
      while (row + 1 < masses.size() && (remaining -= masses[row]) >= 0) ++row;
      const Vector<double> seed = axes_.col(row);
      const Array<double> distances = computeSquaredDistances(seed.data()).min(nearest);
      if (trial > 0 && !(((distances - best) * weights_).sum() < 0)) continue;
      best = distances;
      std::ranges::copy(seed, &centres_(j, 0));
    }
    nearest = best;
    masses = nearest * weights_;
  }
}

void CentroidFit::assignItems(Context& context) {
  second_ = nearest_ = Array<double>::Constant(axes_.cols(), kInfinity);
  for (Index j = 0; j < centres_.rows(); ++j) {
    context.throwIfCancelled();
    const Array<double> distances = computeSquaredDistances(&centres_(j, 0));
#pragma omp simd
    for (Index i = 0; i < distances.size(); ++i) {
      const double distance = distances[i], nearest = nearest_[i], second = second_[i];
      labels_[i] = distance < nearest ? j : labels_[i];
      second_[i] = std::min(second, std::max(nearest, distance));
      nearest_[i] = std::min(nearest, distance);
    }
  }
}

void CentroidFit::moveCentres() {
  Matrix<double> sums = Matrix<double>::Zero(centres_.rows(), centres_.cols());
  std::vector<double> totals(centres_.rows());
  for (Index i = 0; i < axes_.cols(); ++i) {
    totals[labels_[i]] += weights_[i];
    for (Index c = 0; c < axes_.rows(); ++c) sums(labels_[i], c) += weights_[i] * axes_(c, i);
  }
  for (Index j = 0; j < centres_.rows(); ++j) {
    if (totals[j] > 0) centres_.row(j) = sums.row(j) / totals[j];
  }
}

double CentroidFit::getDistanceRatio() const {
  double sum = 0;
  for (Index i = 0; i < weights_.size(); ++i)
    sum += weights_[i] * (second_[i] > 0 ? std::sqrt(nearest_[i] / second_[i]) : 1);
  return sum / weights_.sum();
}

double CentroidFit::getValleyRatio() const {
  double middleWeight = 0, endWeight = 0;
  for (Index a = 0; a < centres_.rows(); ++a) {
    Index b = a;
    double squaredLength = kInfinity;
    for (Index j = 0; j < centres_.rows(); ++j) {
      const double distance = (centres_.row(j) - centres_.row(a)).squaredNorm();
      if (!(distance > 0 && distance < squaredLength)) continue;
      b = j;
      squaredLength = distance;
    }
    if (b == a) continue;
    const Array<double> fromA = computeSquaredDistances(&centres_(a, 0)),
                        fromB = computeSquaredDistances(&centres_(b, 0));
    double ends[2] = {};
    for (Index i = 0; i < weights_.size(); ++i) {
      if (labels_[i] != a && labels_[i] != b) continue;
      // Along the line through the centres, which are at -1 and 1. Each window has a width of 1.
      const double position = (fromA[i] - fromB[i]) / squaredLength;
      if (std::abs(position) < 0.5) {
        middleWeight += weights_[i];
      } else if (std::abs(position) < 1.5) {
        ends[position > 0] += weights_[i];
      }
    }
    endWeight += std::min(ends[0], ends[1]);
  }
  return endWeight > 0 ? middleWeight / endWeight : kInfinity;
}

}  // namespace exemplars::structure
