#include "algorithms/graph/cell_bounds.h"

#include "algorithms/medoid/ranking.h"

namespace exemplars::graph {

template <class T>
CellBounds<T>::CellBounds(const std::vector<double>& cellWeights, double totalWeight, int legCount)
    : legCount_(legCount),
      cellCount_(cellWeights.size()),
      totalWeight_(totalWeight),
      weights_(Array<double>::Zero(roundUp(cellCount_, kBatchSize))) {
  std::ranges::copy(cellWeights, weights_.begin());
}

template <class T>
void CellBounds<T>::setRound(std::span<const DistanceBatch<double>> sums) {
  // Covers the rounding of a mean to T, and of the subtraction from it.
  constexpr double kRoundingFactor = 1 - kBoundSlack - 2.0 * std::numeric_limits<T>::epsilon();
  const Index sweepCount = sums.size() / cellCount_;
  energies_.assign(sweepCount, DistanceBatch<double>::Zero());
  means_.assign(weights_.size() * sweepCount, DistanceBatch<T>::Zero());
  for (Index cell = 0; cell < cellCount_; ++cell) {
    for (Index sweep = 0; sweep < sweepCount; ++sweep) {
      const DistanceBatch<double>& sum = sums[cell * sweepCount + sweep];
      energies_[sweep] += sum;
      if (weights_[cell] == 0) continue;
      DistanceBatch<T>* const means =
          &means_[(cell / kBatchSize * sweepCount + sweep) * kBatchSize];
      for (int lane = 0; lane < kBatchSize; ++lane) {
        means[lane][cell % kBatchSize] =
            static_cast<T>(sum[lane] / weights_[cell] * kRoundingFactor);
      }
    }
  }
  for (DistanceBatch<double>& energy : energies_) energy /= totalWeight_;
}

template <class T>
double CellBounds<T>::getEnergy(int batch, int lane) const {
  double sum = 0;
  for (int leg = 0; leg < legCount_; ++leg) sum += energies_[batch * legCount_ + leg][lane];
  return sum;
}

template <class T>
double CellBounds<T>::computeTrimedBound(const DistanceBatch<T>* distances) const {
  double bound = 0;
  for (int leg = 0; leg < legCount_; ++leg) {
    DistanceBatch<double> best = DistanceBatch<double>::Zero();
    for (Index sweep = leg; sweep < std::ssize(energies_); sweep += legCount_) {
      const DistanceBatch<double> distance = widen(distances[sweep]);
      // No slack at distance 0, so that tie-breaking by index can prune the node.
      best = best.max(energies_[sweep] - distance - distance.min(kBoundSlack * energies_[sweep]));
    }
    bound += best.maxCoeff();
  }
  return bound;
}

template <class T>
double CellBounds<T>::computeCellBound(const DistanceBatch<T>* distances) const {
  const Index sweepCount = std::ssize(energies_);
  DistanceBatch<double> sum = DistanceBatch<double>::Zero();
  for (int leg = 0; leg < legCount_; ++leg) {
    for (Index first = 0; first < cellCount_; first += kBatchSize) {
      DistanceBatch<T> best = DistanceBatch<T>::Zero();
      for (Index sweep = leg; sweep < sweepCount; sweep += legCount_) {
        const DistanceBatch<T>* const means = &means_[first * sweepCount + sweep * kBatchSize];
        const auto getGap = [&](int lane) { return means[lane] - distances[sweep][lane]; };
        for (int lane = 0; lane < kBatchSize; lane += 4) {
          best = best.max(
              getGap(lane).max(getGap(lane + 1)).max(getGap(lane + 2).max(getGap(lane + 3))));
        }
      }
      sum += widen(best) * weights_.template segment<kBatchSize>(first);
    }
  }
  return sum.sum() / totalWeight_;
}

template class CellBounds<float>;
template class CellBounds<double>;

}  // namespace exemplars::graph
