// Sorts numbers with their row indices, in linear time and with checks for cancellation.
#pragma once

#include <bit>
#include <span>

#include "core/context.h"

namespace exemplars {

struct SortEntry {
  std::uint64_t key;
  Index row;

  // Keys order as their numbers do, with one key for both zeros. A NaN is just another key.
  static SortEntry of(double value, Index row) {
    const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);
    return {bits & kSign ? 0 - bits : bits | kSign, row};
  }
  double value() const { return std::bit_cast<double>(key & kSign ? key ^ kSign : 0 - key); }

  static constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
};

// `scratch` is as long as `items`. The order of equal keys is kept.
void radixSort(Context& context, std::span<SortEntry> items, std::span<SortEntry> scratch);

}  // namespace exemplars
