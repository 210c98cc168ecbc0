#pragma once

#include "metrics/bit_rows.h"
#include "spaces/tiles.h"

namespace exemplars::tiles {

// Source rows of bits, laid out for the fastest loop that counts their mismatches with a target.
class BitPanel {
 public:
  using Word = std::uint64_t;
  // Targets that share each load of a source's word.
  static constexpr Index kTargetStep = 4;
  // kTargetStep rows of words.
  using Targets = const Word* const*;

  // One byte of a group of sources: their low nibbles, then their high ones.
  struct alignas(32) Nibbles {
    std::uint8_t lanes[2 * kGroupSize];
  };

  explicit BitPanel(BitRows sources);
  // `rows` holds only zeros and ones.
  BitPanel(const BitRows& rows, std::span<const Index> items);

  Index size() const { return sources_.ones.rows(); }

  // Writes out[i·stride + j] for target i and source first + j. `first` starts a group, and the
  // last group may be written whole.
  void count(Targets targets, Index first, Index count, float* out, Index stride) const;

 private:
  BitRows sources_;
  std::vector<Nibbles> groups_;  // Only with AVX2.
};

}  // namespace exemplars::tiles
