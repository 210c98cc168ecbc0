// A bit set with one bit per BFS source, in a machine word or in vector registers.
#pragma once

#include <cstdint>

#include "core/types.h"

namespace exemplars::graph {

template <int kWords>
struct alignas(8 * kWords) SourceMask {
  std::uint64_t words[kWords]{};

  EIGEN_ALWAYS_INLINE bool any() const {
#if defined(EIGEN_VECTORIZE_AVX512)
    if constexpr (kWords == 8) {
      return _mm512_test_epi64_mask(_mm512_load_si512(words), _mm512_load_si512(words));
    }
#endif
    std::uint64_t merged = 0;
    for (const std::uint64_t word : words) merged |= word;
    return merged != 0;
  }

  // operation(a, b) for each pair of words.
  template <class Operation>
  EIGEN_ALWAYS_INLINE SourceMask combine(const SourceMask& other,
                                         const Operation& operation) const {
    SourceMask result;
#if defined(__GNUC__)
    // GCC does not auto-vectorise the scalar loop.
    typedef std::uint64_t Words __attribute__((vector_size(8 * kWords), may_alias));
    *reinterpret_cast<Words*>(result.words) = operation(
        *reinterpret_cast<const Words*>(words), *reinterpret_cast<const Words*>(other.words));
#else
    for (int word = 0; word < kWords; ++word)
      result.words[word] = operation(words[word], other.words[word]);
#endif
    return result;
  }

  void operator|=(const SourceMask& other) {
    *this = combine(other, [](auto a, auto b) { return a | b; });
  }
  SourceMask operator&(const SourceMask& other) const {
    return combine(other, [](auto a, auto b) { return a & b; });
  }
  SourceMask andNot(const SourceMask& other) const {
    return combine(other, [](auto a, auto b) { return a & ~b; });
  }
};

}  // namespace exemplars::graph
