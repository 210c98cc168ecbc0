// Seeded random numbers that are the same on every platform, unlike <random>'s distributions.
// The generator is SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/types.h"

namespace exemplars {

class Random {
 public:
  // Streams of one seed are independent: give each block or restart its own.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(mix(mix(seed + kGoldenGamma) + stream)) {}

  std::uint64_t bits() { return mix(state_ += kGoldenGamma); }

  // In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  // In [0, count).
  Index below(Index count) { return std::min(static_cast<Index>(uniform() * count), count - 1); }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (Index left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

 private:
  static constexpr std::uint64_t kGoldenGamma = 0x9e3779b97f4a7c15;

  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

}  // namespace exemplars
