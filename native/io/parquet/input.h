// Bounds-checked reading of the bytes of a Parquet page.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "core/types.h"

namespace exemplars::parquet {

using ByteSpan = std::span<const std::uint8_t>;

// Thrown for data that is damaged, incomplete or in an encoding that the fast path lacks.
struct Unsupported {};

inline void require(bool condition) {
  if (!condition) throw Unsupported{};
}

class Input {
 public:
  explicit Input(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan remaining() const { return bytes_; }

  ByteSpan readBytes(std::uint64_t count) {
    require(count <= bytes_.size());
    const ByteSpan result = bytes_.first(count);
    bytes_ = bytes_.subspan(count);
    return result;
  }

  std::uint8_t readByte() { return readBytes(1)[0]; }

  // A little-endian integer of at most 4 bytes.
  std::uint32_t readUnsigned(int byteCount) {
    std::uint32_t value = 0;
    for (int index = 0; index < byteCount; ++index) value |= std::uint32_t{readByte()} << 8 * index;
    return value;
  }

  // ULEB128.
  std::uint64_t readVarint() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      require(shift < 64);
      const std::uint64_t byte = readByte();
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80) return value;
    }
  }

 private:
  ByteSpan bytes_;
};

}  // namespace exemplars::parquet
