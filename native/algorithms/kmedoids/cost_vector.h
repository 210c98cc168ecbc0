// One cost for each candidate of a group. Eigen 3.4 has no wide vectors of integers, so these are
// plain loops for the compiler to vectorise.
#pragma once

#include "spaces/tiles.h"

namespace exemplars::kmedoids {

using namespace tiles;

using Cost = std::int32_t;

// Keeps GCC from unrolling a loop before it can vectorise it.
#if defined(__GNUC__) && !defined(__clang__)
#define EXEMPLARS_KEEP_LOOP _Pragma("GCC unroll 4")
#else
#define EXEMPLARS_KEEP_LOOP
#endif

struct alignas(kGroupSize * sizeof(Cost)) CostVector {
  Cost lanes[kGroupSize];

  template <class Value>
  static EIGEN_ALWAYS_INLINE CostVector of(const Value& value) {
    CostVector result;
    EXEMPLARS_KEEP_LOOP for (int lane = 0; lane < kGroupSize; ++lane) result.lanes[lane] =
        value(lane);
    return result;
  }

  static CostVector broadcast(Cost cost) {
    return of([=](int) { return cost; });
  }

  Cost operator[](Index lane) const { return lanes[lane]; }

  friend CostVector operator+(const CostVector& a, const CostVector& b) {
    return of([&](int lane) { return a[lane] + b[lane]; });
  }
  friend CostVector operator-(const CostVector& a, const CostVector& b) {
    return of([&](int lane) { return a[lane] - b[lane]; });
  }
  CostVector min(const CostVector& other) const {
    return of([&](int lane) { return std::min(lanes[lane], other[lane]); });
  }
  CostVector max(const CostVector& other) const {
    return of([&](int lane) { return std::max(lanes[lane], other[lane]); });
  }
  void operator+=(const CostVector& other) { *this = *this + other; }
  void operator-=(const CostVector& other) { *this = *this - other; }

  Cost reduceMin() const {
    Cost result = std::numeric_limits<Cost>::max();
    EXEMPLARS_KEEP_LOOP for (const Cost cost : lanes) result = std::min(result, cost);
    return result;
  }
  Cost reduceMax() const {
    Cost result = std::numeric_limits<Cost>::min();
    EXEMPLARS_KEEP_LOOP for (const Cost cost : lanes) result = std::max(result, cost);
    return result;
  }
};

}  // namespace exemplars::kmedoids
