#include "spaces/bit_panel.h"

#include "core/kernel.h"

namespace exemplars::tiles {
namespace {

using Word = BitPanel::Word;
using Targets = BitPanel::Targets;
constexpr Index kTargetStep = BitPanel::kTargetStep;

// Writes out[i·stride + j] for target i and source first + j.
template <bool kHasNonBinary>
void countByWords(Targets targets, const BitRows& sources, Index first, Index count, float* out,
                  Index stride) {
  const Index wordCount = sources.ones.cols();
  for (Index source = 0; source < count; ++source) {
    const Index offset = (first + source) * wordCount;
    int totals[kTargetStep] = {};
    for (Index word = 0; word < wordCount; ++word) {
      const Word ones = sources.ones.data()[offset + word];
      const Word nonBinary = kHasNonBinary ? sources.nonBinary.data()[offset + word] : 0;
      EXEMPLARS_UNROLL for (Index i = 0; i < kTargetStep; ++i) {
        totals[i] += std::popcount((targets[i][word] ^ ones) | nonBinary);
      }
    }
    EXEMPLARS_UNROLL for (Index i = 0; i < kTargetStep; ++i) {
      out[i * stride + source] = static_cast<float>(totals[i]);
    }
  }
}

#if defined(EIGEN_VECTORIZE_AVX2)
using Nibbles = BitPanel::Nibbles;

__m256i loadNibbles(const Nibbles& nibbles) {
  return _mm256_load_si256(reinterpret_cast<const __m256i*>(nibbles.lanes));
}

// For each byte, the popcount of its low nibble, then of its high one, xor each of the 16 nibbles.
constexpr auto kMismatchTables = [] {
  std::array<Nibbles, 256> tables{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (unsigned lane = 0; lane < 32; ++lane)
      tables[byte].lanes[lane] = std::popcount((byte >> lane / 16 * 4 ^ lane) & 15);
  }
  return tables;
}();

std::vector<Nibbles> transposeNibbles(const BitRows& sources) {
  const Index byteCount = sources.ones.cols() * sizeof(Word);
  std::vector<Nibbles> groups(ceilDiv(sources.ones.rows(), kGroupSize) * byteCount);
  for (Index source = 0; source < sources.ones.rows(); ++source) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&sources.ones.coeffRef(source, 0));
    Nibbles* group = &groups[source / kGroupSize * byteCount];
    for (Index index = 0; index < byteCount; ++index) {
      group[index].lanes[source % kGroupSize] = bytes[index] & 15;
      group[index].lanes[source % kGroupSize + kGroupSize] = bytes[index] >> 4;
    }
  }
  return groups;
}

// As countByWords for kGroups whole groups, at three times its speed: one shuffle compares a byte
// of a target with that byte of 16 sources.
template <int kGroups>
void countByShuffles(Targets targets, const Nibbles* groups, Index byteCount, float* out,
                     Index stride) {
  constexpr Index kMaxBytesPerSum = 255 / 4;
  for (Index first = 0; first < byteCount; first += kMaxBytesPerSum) {
    __m256i sums[kTargetStep][kGroups] = {};
    for (Index index = first; index < std::min(first + kMaxBytesPerSum, byteCount); ++index) {
      EXEMPLARS_UNROLL for (Index i = 0; i < kTargetStep; ++i) {
        const __m256i table =
            loadNibbles(kMismatchTables[reinterpret_cast<const std::uint8_t*>(targets[i])[index]]);
        EXEMPLARS_UNROLL for (int j = 0; j < kGroups; ++j) {
          const __m256i counts =
              _mm256_shuffle_epi8(table, loadNibbles(groups[j * byteCount + index]));
          sums[i][j] = _mm256_add_epi8(sums[i][j], counts);
        }
      }
    }
    EXEMPLARS_UNROLL for (Index i = 0; i < kTargetStep; ++i) {
      EXEMPLARS_UNROLL for (int j = 0; j < kGroups; ++j) {
        const __m256i totals =
            _mm256_add_epi16(_mm256_cvtepu8_epi16(_mm256_castsi256_si128(sums[i][j])),
                             _mm256_cvtepu8_epi16(_mm256_extracti128_si256(sums[i][j], 1)));
        const auto store = [&](float* to, __m128i half) {
          const __m256 counts = _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(half));
          _mm256_storeu_ps(to, first == 0 ? counts : _mm256_add_ps(counts, _mm256_loadu_ps(to)));
        };
        store(out + i * stride + j * kGroupSize, _mm256_castsi256_si128(totals));
        store(out + i * stride + j * kGroupSize + 8, _mm256_extracti128_si256(totals, 1));
      }
    }
  }
}
#endif

BitRows gatherBitRows(const BitRows& rows, std::span<const Index> items) {
  const Index count = std::ssize(items), wordCount = rows.ones.cols();
  Matrix<Word> words(count, wordCount);
  for (Index i = 0; i < count; ++i) words.row(i) = rows.ones.row(items[i]);
  // The padding is zero in every row, so it may count as columns.
  return BitRows({words.data(), DType::kBit, count, 64 * wordCount});
}

}  // namespace

BitPanel::BitPanel(BitRows sources) : sources_(std::move(sources)) {
#if defined(EIGEN_VECTORIZE_AVX2)
  if (sources_.nonBinary.size() == 0) groups_ = transposeNibbles(sources_);
#endif
}

BitPanel::BitPanel(const BitRows& rows, std::span<const Index> items)
    : BitPanel(gatherBitRows(rows, items)) {}

void BitPanel::count(Targets targets, Index first, Index count, float* out, Index stride) const {
  if (sources_.nonBinary.size() > 0)
    return countByWords<true>(targets, sources_, first, count, out, stride);
#if defined(EIGEN_VECTORIZE_AVX2)
  const Index byteCount = sources_.ones.cols() * sizeof(Word);
  for (Index index = 0; index < count; index += 2 * kGroupSize) {
    const auto countGroups = index + kGroupSize < count ? countByShuffles<2> : countByShuffles<1>;
    countGroups(targets, &groups_[(first + index) / kGroupSize * byteCount], byteCount, out + index,
                stride);
  }
#else
  countByWords<false>(targets, sources_, first, count, out, stride);
#endif
}

}  // namespace exemplars::tiles
