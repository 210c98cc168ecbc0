// The tentative distances from a batch of sources to one node, one per SIMD lane.
#pragma once

#include <cstring>
#include <limits>

#include "core/simd.h"

namespace exemplars::graph {

// Larger batches amortise a sweep; smaller ones compute fewer unnecessary distance rows.
inline constexpr int kBatchSize = 16;

// float32 represents every integer up to this.
inline constexpr double kMaxExactFloat = 1 << 24;

template <class T>
using DistanceBatch = Eigen::Array<T, kBatchSize, 1>;

template <class T>
inline constexpr T kUnreachable = std::numeric_limits<T>::infinity();

template <class T>
EIGEN_ALWAYS_INLINE DistanceBatch<double> widen(const DistanceBatch<T>& lanes) {
  DistanceBatch<double> wide;
  for (int lane = 0; lane < kBatchSize; lane += Simd<double>::kLanes) {
    Simd<double>::load(&lanes[lane]).store(&wide[lane]);
  }
  return wide;
}

// Relaxes an arc in every lane: target = min(target, from + length). Returns whether any decreased.
template <class T>
EIGEN_ALWAYS_INLINE bool relax(DistanceBatch<T>& target, const DistanceBatch<T>& from, T length) {
  using Vector = Simd<T>;
  Vector improved = Vector::broadcast(0);
  for (int lane = 0; lane < kBatchSize; lane += Vector::kLanes) {
    const Vector current = Vector::load(&target[lane]);
    const Vector tentative = Vector::load(&from[lane]) + Vector::broadcast(length);
    min(current, tentative).store(&target[lane]);
    improved.packet = Eigen::internal::por(improved.packet, (tentative < current).packet);
  }
  // Eigen has a fast test of masks only for floats.
  typename Simd<float>::Packet mask;
  static_assert(sizeof mask == sizeof improved);
  std::memcpy(&mask, &improved, sizeof mask);
  return Eigen::internal::predux_any(mask);
}

}  // namespace exemplars::graph
