// The minimum of some vectors and its index, in one reduction.
#pragma once

#include <bit>

#include "algorithms/archetypes/simplex.h"

namespace exemplars::archetypes {

inline Lanes bitwiseAnd(Lanes a, Lanes b) { return {Eigen::internal::pand(a.packet, b.packet)}; }
inline Lanes createRamp(double first) { return {Eigen::internal::plset<Lanes::Packet>(first)}; }

struct Minimum {
  double value;  // To about 11 digits.
  Index index;   // May be out of range if a value is NaN.
};

// Reduces loadValues(j) for j = 0, kLanes, ... below `width`.
//
// A value's lowest bits are replaced by a tag for its index. Among negative values the larger tag
// is smaller, so tags descend and ties go to the lowest index.
template <class Values>
EIGEN_ALWAYS_INLINE Minimum findMinimum(Index width, const Values& loadValues) {
  constexpr std::uint64_t kTagBits = 0xFFFF;
  const Lanes tagMask = Lanes::broadcast(std::bit_cast<double>(kTagBits));
  const Lanes valueMask = Lanes::broadcast(std::bit_cast<double>(~kTagBits));
  // An integer above 2^52 has its offset from 2^52 in the lowest bits.
  Lanes tags = Lanes::broadcast(0x1p52 + kTagBits) - createRamp(0);
  Lanes minimum = Lanes::broadcast(-kExcludedProduct);
  for (Index j = 0; j < width; j += kLanes) {
    const Lanes value = bitwiseAnd(loadValues(j), valueMask), tag = bitwiseAnd(tags, tagMask);
    minimum = min(minimum, Lanes{Eigen::internal::por(value.packet, tag.packet)});
    tags = tags - Lanes::broadcast(kLanes);
  }
  const double value = Eigen::internal::predux_min(minimum.packet);
  return {value, static_cast<Index>(kTagBits - (std::bit_cast<std::uint64_t>(value) & kTagBits))};
}

}  // namespace exemplars::archetypes
