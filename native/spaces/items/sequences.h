#pragma once

#include <span>

#include "core/types.h"

namespace exemplars {

// Lists of values, end to end. TypeScript allocated both arrays, so no caller can change them.
template <class T>
struct Sequences {
  std::span<const T> values;
  std::span<const std::int32_t> offsets;  // Of each list, and then the number of values.

  Index size() const { return std::ssize(offsets) - 1; }
  Index getLength(Index item) const { return offsets[item + 1] - offsets[item]; }
  std::span<const T> operator[](Index item) const {
    return values.subspan(offsets[item], getLength(item));
  }
};

// A code point, or the number of a token. It is not negative.
using Symbol = std::int32_t;

}  // namespace exemplars
