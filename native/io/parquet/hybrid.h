// Parquet's hybrid of run-length encoding and bit packing, used for levels and dictionary indices.
#pragma once

#include "io/parquet/input.h"

namespace exemplars::parquet {

// Calls visit(firstIndex, runLength, value) for consecutive runs that cover [0, count).
template <class Visit>
void forEachRun(ByteSpan bytes, int bitWidth, Index count, const Visit& visit) {
  require(bitWidth <= 32);
  const std::uint64_t mask = (std::uint64_t{1} << bitWidth) - 1;
  Input input(bytes);
  for (Index index = 0; index < count;) {
    const std::uint64_t header = input.readVarint();
    require(header >> 32 == 0);
    const Index length = std::min<Index>(header / 2 * (header % 2 == 1 ? 8 : 1), count - index);
    if (header % 2 == 0) {
      visit(index, length, input.readUnsigned((bitWidth + 7) / 8));
    } else {
      const ByteSpan available = input.remaining();
      input.readBytes(ceilDiv(length * bitWidth, 8));
      for (Index item = 0; item < length; ++item) {
        const std::size_t bit = item * bitWidth, byteCount = available.size() - bit / 8;
        std::uint64_t word = 0;
        if (byteCount >= sizeof word) {
          std::memcpy(&word, available.data() + bit / 8, sizeof word);
        } else {
          std::memcpy(&word, available.data() + bit / 8, byteCount);
        }
        visit(index + item, 1, static_cast<std::uint32_t>(word >> bit % 8 & mask));
      }
    }
    index += length;
  }
}

}  // namespace exemplars::parquet
