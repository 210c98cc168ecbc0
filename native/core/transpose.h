#pragma once

#include "core/simd.h"

namespace exemplars {

// Eigen transposes only vectors of floats, so these move 32-bit integers as floats.
inline Simd<float> loadBits(const float* from) { return Simd<float>::load(from); }
inline void storeBits(float* to, Simd<float> bits) { bits.store(to); }

inline Simd<float> loadBits(const std::uint32_t* from) {
  using namespace Eigen::internal;
  using Integers = unpacket_traits<Simd<float>::Packet>::integer_packet;
  return {preinterpret<Simd<float>::Packet>(
      ploadu<Integers>(reinterpret_cast<const std::int32_t*>(from)))};
}
inline void storeBits(std::uint32_t* to, Simd<float> bits) {
  using namespace Eigen::internal;
  using Integers = unpacket_traits<Simd<float>::Packet>::integer_packet;
  pstoreu(reinterpret_cast<std::int32_t*>(to), preinterpret<Integers>(bits.packet));
}

// to[j·toStride + i] = from[i·fromStride + j]. Eigen's transpose() copies one element at a time.
template <class T>
void copyTransposed(const T* from, Index fromStride, Index rowCount, Index columnCount, T* to,
                    Index toStride) {
  constexpr Index kLanes = Simd<float>::kLanes;
  const Index wholeRows = rowCount / kLanes * kLanes, wholeColumns = columnCount / kLanes * kLanes;
  for (Index row = 0; row < wholeRows; row += kLanes) {
    for (Index column = 0; column < wholeColumns; column += kLanes) {
      Eigen::internal::PacketBlock<Simd<float>::Packet, kLanes> block;
      for (Index i = 0; i < kLanes; ++i)
        block.packet[i] = loadBits(from + (row + i) * fromStride + column).packet;
      Eigen::internal::ptranspose(block);
      for (Index j = 0; j < kLanes; ++j)
        storeBits(to + (column + j) * toStride + row, {block.packet[j]});
    }
  }
  for (Index row = wholeColumns < columnCount ? 0 : wholeRows; row < rowCount; ++row) {
    for (Index column = row < wholeRows ? wholeColumns : 0; column < columnCount; ++column)
      to[column * toStride + row] = from[row * fromStride + column];
  }
}

}  // namespace exemplars
