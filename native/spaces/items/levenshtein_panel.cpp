#include "spaces/items/levenshtein_panel.h"

#include <bit>
#include <numeric>

#include "spaces/items/symbol_index.h"

namespace exemplars {
namespace {

using Text = std::span<const Symbol>;
// A text, with each symbol as its row in the tables of matches. kEndOfText follows it in memory.
using MatchRows = std::span<const std::int32_t>;
constexpr std::int32_t kEndOfText = -1;

// Lanes are processed in blocks of this size.
constexpr Index kLaneBlockBytes = 64;
// Smaller tables of matches are allocated without a reservation.
constexpr double kMinReservedTableBytes = 1 << 22;

// Advances one word of a column by one symbol, which occurs at the bits of `matches`. `plus` and
// `minus` mark the vertical differences of +1 and −1. The carries are the horizontal difference
// above the word, and then that below it; both are 0 for +1.
template <class Word>
EIGEN_ALWAYS_INLINE void advanceWord(Word matches, Word& plus, Word& minus, Word& notPlusCarry,
                                     Word& minusCarry) {
  constexpr int kTopBit = 8 * sizeof(Word) - 1;
  const Word seeds = matches | minusCarry;
  const Word diagonalZero = (static_cast<Word>((seeds & plus) + plus) ^ plus) | seeds | minus;
  const Word notRightPlus = ~minus & (diagonalZero | plus), rightMinus = diagonalZero & plus;
  const Word shiftedNotPlus = static_cast<Word>(notRightPlus + notRightPlus) | notPlusCarry;
  const Word shiftedMinus = static_cast<Word>(rightMinus + rightMinus) | minusCarry;
  plus = shiftedMinus | (~diagonalZero & shiftedNotPlus);
  minus = ~shiftedNotPlus & diagonalZero;
  notPlusCarry = notRightPlus >> kTopBit;
  minusCarry = rightMinus >> kTopBit;
}

// The set bits of both words. Unlike std::popcount, this vectorizes on every instruction set.
template <class Word>
EIGEN_ALWAYS_INLINE Word countBitsOfBoth(Word first, Word second) {
  constexpr Word kOnes = std::numeric_limits<Word>::max();
  const auto countByNibble = [](Word bits) -> Word {
    bits -= (bits >> 1) & (kOnes / 3);
    return (bits & (kOnes / 5)) + ((bits >> 2) & (kOnes / 5));
  };
  Word counts = countByNibble(first) + countByNibble(second);
  counts = (counts & (kOnes / 17)) + ((counts >> 4) & (kOnes / 17));
  counts += counts >> 8;
  if constexpr (sizeof(Word) > 2) counts += counts >> 16;
  if constexpr (sizeof(Word) > 4) counts += counts >> 32;
  return counts & 0xff;
}

// The lowest `count` bits, for any count.
template <class Word>
Word getLowBits(Index count) {
  if (count >= Index{8 * sizeof(Word)}) return std::numeric_limits<Word>::max();
  return count <= 0 ? 0 : static_cast<Word>((Word{1} << count) - 1);
}

// Strings that each fit in one Word.
template <class Word>
class ShortPatterns {
 public:
  static constexpr Index kMaxLength = 8 * sizeof(Word),
                         kBlockLanes = kLaneBlockBytes / sizeof(Word);

  // Removes from `patterns`, whose lengths descend, those longer than `minLength`, and as many
  // others as fill the last block.
  void take(std::span<const Text>& patterns, Index minLength, const SymbolIndex& symbols) {
    const auto isLong = [&](Text pattern) { return std::ssize(pattern) > minLength; };
    laneCount_ = roundUp(std::ranges::count_if(patterns, isLong), kBlockLanes);
    size_ = std::min(laneCount_, std::ssize(patterns));
    matches_.resize(symbols.size() * laneCount_);
    masks_.resize(laneCount_);
    lengths_.resize(laneCount_);
    for (Index lane = 0; lane < size_; ++lane) {
      Word bit = 1;
      for (const Symbol symbol : patterns[lane]) {
        matches_[symbols.find(symbol) * laneCount_ + lane] |= bit;
        bit <<= 1;
      }
      lengths_[lane] = static_cast<Word>(patterns[lane].size());
      masks_[lane] = getLowBits<Word>(lengths_[lane]);
    }
    patterns = patterns.subspan(size_);
  }

  // Writes a distance for each pattern, and may pad the last block. Returns the end of the former.
  std::int32_t* computeDistances(MatchRows text, std::int32_t* out) const {
    const auto textLength = static_cast<std::int32_t>(text.size());
    for (Index first = 0; first < laneCount_; first += kBlockLanes) {
      Word plus[kBlockLanes], minus[kBlockLanes];
#pragma omp simd
      for (Index lane = 0; lane < kBlockLanes; ++lane) {
        plus[lane] = std::numeric_limits<Word>::max();
        minus[lane] = 0;
      }
      // GCC would unroll and jam a counted loop, and then fail to vectorize the lanes.
      for (const std::int32_t* row = text.data(); *row != kEndOfText; ++row) {
        const Word* matches = matches_.data() + *row * laneCount_ + first;
#pragma omp simd
        for (Index lane = 0; lane < kBlockLanes; ++lane) {
          Word notPlusCarry = 0, minusCarry = 0;
          advanceWord(matches[lane], plus[lane], minus[lane], notPlusCarry, minusCarry);
        }
      }
      const Word *masks = &masks_[first], *lengths = &lengths_[first];
#pragma omp simd
      for (Index lane = 0; lane < kBlockLanes; ++lane) {
        const Word count =
            countBitsOfBoth<Word>(plus[lane] & masks[lane], ~minus[lane] & masks[lane]);
        out[first + lane] = textLength + static_cast<std::int32_t>(count) -
                            static_cast<std::int32_t>(lengths[lane]);
      }
    }
    return out + size_;
  }

 private:
  Index size_ = 0, laneCount_ = 0;
  std::vector<Word> matches_;  // By symbol, then by lane.
  std::vector<Word> masks_, lengths_;
};

// One block of strings of several words. A cell is live if its cost, plus the diagonals between it
// and the last cell, is within a limit (Ukkonen, 1985). Only a band of words that holds the live
// cells is computed, so a result is an upper bound, and exact if it is within that limit. The limit
// is the difference of the lengths plus a `slack`.
class LongPatterns {
 public:
  using Word = std::uint32_t;
  static constexpr std::int32_t kWordBits = 32, kLanes = kLaneBlockBytes / sizeof(Word);
  static constexpr std::int32_t kInitialSlack = 32;

  // The lengths of `patterns` descend.
  LongPatterns(Context& context, std::span<const Text> patterns, const SymbolIndex& symbols)
      : size_(std::ssize(patterns)), wordCount_(ceilDiv(std::ssize(patterns[0]), kWordBits)) {
    const double bytes = 1.0 * symbols.size() * wordCount_ * sizeof(Lanes);
    if (bytes >= kMinReservedTableBytes) context.reserveMemory(bytes, "a table of long strings");
    matches_.resize(symbols.size() * wordCount_);
    // An unused lane matches nothing, so its live cells are among those of the first.
    std::ranges::fill(lengths_, static_cast<std::int32_t>(patterns[0].size()));
    for (Index lane = 0; lane < size_; ++lane) {
      lengths_[lane] = static_cast<std::int32_t>(patterns[lane].size());
      for (Index i = 0; i < lengths_[lane]; ++i) {
        const Index row = symbols.find(patterns[lane][i]);
        matches_[row * wordCount_ + i / kWordBits].words[lane] |= Word{1} << i % kWordBits;
      }
    }
  }

  // `slack` is a guess, which this updates for the next text. Returns the end of the output.
  std::int32_t* computeDistances(Context& context, MatchRows text, std::int32_t& slack,
                                 std::int32_t* out) const {
    std::int32_t needed = computeInBand(context, text, slack, out);
    // The first result is an upper bound, so the slack that it needs is enough.
    if (needed > slack) needed = computeInBand(context, text, needed, out);
    slack = needed + needed / 64 + 8;
    return out + size_;
  }

 private:
  // The band also holds this many rows around the last cell's diagonal, so that a slack that is too
  // small still gives a close upper bound.
  static constexpr std::int32_t kMinBandRows = 16;

  struct alignas(kLaneBlockBytes) Lanes {
    Word words[kLanes] = {};
  };
  struct Differences {
    Differences() { std::ranges::fill(plus.words, ~Word{0}); }

    Lanes plus, minus;
  };
  // One column. Each cell outside the band counts as 1 more than its neighbour towards the band.
  struct Band {
    std::vector<Differences> words;
    Index first = 0, end = 0;
    std::int32_t sumsAbove[kLanes] = {};  // Of the differences in the words before `first`.
  };

  // Moves the band to hold the live cells of the kWordBits columns from `column` on. The live cells
  // of a column are consecutive, and a diagonal that is dead stays so.
  void moveBand(Band& band, std::int32_t column, std::int32_t textLength,
                std::int32_t slack) const {
    std::int32_t sums[kLanes];
    std::ranges::copy(band.sumsAbove, sums);
    Index word = band.first;
    for (; word + 1 < wordCount_; ++word) {
      const Word *plus = band.words[word].plus.words, *minus = band.words[word].minus.words;
      const auto row = static_cast<std::int32_t>(kWordBits * (word + 1));
      std::int32_t aboveCount = 0, belowCount = 0;
#pragma omp simd reduction(+ : aboveCount, belowCount)
      for (Index lane = 0; lane < kLanes; ++lane) {
        sums[lane] +=
            static_cast<std::int32_t>(countBitsOfBoth<Word>(plus[lane], ~minus[lane])) - kWordBits;
        const std::int32_t difference = lengths_[lane] - textLength;
        const std::int32_t offset = row - column - difference;
        const bool isDead = column + sums[lane] + std::abs(offset) > std::abs(difference) + slack;
        aboveCount += isDead & (offset <= -kMinBandRows);
        belowCount += (isDead & (offset >= kMinBandRows)) | (row >= lengths_[lane]);
      }
      if (belowCount == kLanes) break;
      if (aboveCount < kLanes) continue;
      band.first = word + 1;
      std::ranges::copy(sums, band.sumsAbove);
    }
    const Index end = std::min(word + 2, wordCount_);
    for (; band.end > end; --band.end) band.words[band.end - 1] = {};
    band.end = end;
  }

  static void advanceBand(const Lanes* matches, Differences* words, Index count) {
    Word notPlusCarries[kLanes] = {}, minusCarries[kLanes] = {};
    for (Index word = 0; word < count; ++word) {
      Word *plus = words[word].plus.words, *minus = words[word].minus.words;
#pragma omp simd
      for (Index lane = 0; lane < kLanes; ++lane) {
        advanceWord(matches[word].words[lane], plus[lane], minus[lane], notPlusCarries[lane],
                    minusCarries[lane]);
      }
    }
  }

  // Writes upper bounds, and returns the least slack at which they would be exact.
  std::int32_t computeInBand(Context& context, MatchRows text, std::int32_t slack,
                             std::int32_t* out) const {
    const auto length = static_cast<std::int32_t>(text.size());
    Band band{std::vector<Differences>(wordCount_)};
    for (std::int32_t column = 0; column < length; column += kWordBits) {
      context.throwIfCancelled();
      moveBand(band, column, length, slack);
      const Index first = band.first, count = band.end - first;
      for (const Index row : text.subspan(column, std::min(kWordBits, length - column)))
        advanceBand(&matches_[row * wordCount_ + first], &band.words[first], count);
    }
    std::int32_t needed = 0;
    for (Index lane = 0; lane < size_; ++lane) {
      std::int32_t distance = length + band.sumsAbove[lane];
      for (Index word = band.first; word < wordCount_; ++word) {
        const Word mask = getLowBits<Word>(lengths_[lane] - word * kWordBits);
        distance += std::popcount(band.words[word].plus.words[lane] & mask) -
                    std::popcount(band.words[word].minus.words[lane] & mask);
      }
      out[lane] = distance;
      needed = std::max(needed, distance - std::abs(length - lengths_[lane]));
    }
    return needed;
  }

  Index size_, wordCount_;
  std::int32_t lengths_[kLanes];
  std::vector<Lanes> matches_;  // By symbol, then by word.
};

class LevenshteinPanel final : public ItemPanel {
 public:
  LevenshteinPanel(Context& context, const Sequences<Symbol>& strings, ItemList items)
      : strings_(strings), size_(std::ssize(items)) {
    // Each key is a length, and then a position.
    Index keys[kMaxPanelSize];
    for (Index i = 0; i < size_; ++i) keys[i] = strings.getLength(items[i]) * kMaxPanelSize + i;
    std::sort(keys, keys + size_, std::greater());
    std::vector<Text> patterns(size_);
    for (Index rank = 0; rank < size_; ++rank) {
      ranks_[keys[rank] % kMaxPanelSize] = static_cast<std::int32_t>(rank);
      patterns[rank] = strings[items[keys[rank] % kMaxPanelSize]];
      for (const Symbol symbol : patterns[rank]) symbols_.insert(symbol);
    }
    std::span<const Text> rest = patterns;
    while (!rest.empty() && std::ssize(rest[0]) > words64_.kMaxLength) {
      Index count = std::min<Index>(LongPatterns::kLanes, std::ssize(rest));
      while (std::ssize(rest[count - 1]) <= words64_.kMaxLength) --count;
      longBlocks_.emplace_back(context, rest.first(count), symbols_);
      rest = rest.subspan(count);
    }
    words64_.take(rest, words32_.kMaxLength, symbols_);
    words32_.take(rest, words16_.kMaxLength, symbols_);
    words16_.take(rest, -1, symbols_);
  }

  void computeDistances(Context& context, ItemList others, double* out) const override {
    std::vector<std::int32_t> slacks(longBlocks_.size(), LongPatterns::kInitialSlack);
    std::vector<std::int32_t> text;
    std::int32_t byRank[kMaxPanelSize + kLaneBlockBytes];
    for (const Index other : others) {
      context.throwIfCancelled();
      const Text symbols = strings_[other];
      if (text.size() <= symbols.size()) text.resize(2 * symbols.size() + 1);
      std::ranges::transform(symbols, text.begin(),
                             [&](Symbol symbol) { return symbols_.find(symbol); });
      text[symbols.size()] = kEndOfText;
      const MatchRows rows(text.data(), symbols.size());
      std::int32_t* next = byRank;
      for (std::size_t block = 0; block < longBlocks_.size(); ++block)
        next = longBlocks_[block].computeDistances(context, rows, slacks[block], next);
      next = words64_.computeDistances(rows, next);
      next = words32_.computeDistances(rows, next);
      words16_.computeDistances(rows, next);
      for (Index i = 0; i < size_; ++i) *out++ = byRank[ranks_[i]];
    }
  }

 private:
  Sequences<Symbol> strings_;
  Index size_;
  std::int32_t ranks_[kMaxPanelSize];  // Of each item, by descending length.
  SymbolIndex symbols_;
  std::vector<LongPatterns> longBlocks_;
  ShortPatterns<std::uint64_t> words64_;
  ShortPatterns<std::uint32_t> words32_;
  ShortPatterns<std::uint16_t> words16_;
};

}  // namespace

std::unique_ptr<ItemPanel> createLevenshteinPanel(Context& context,
                                                  const Sequences<Symbol>& strings,
                                                  ItemList items) {
  return std::make_unique<LevenshteinPanel>(context, strings, items);
}

}  // namespace exemplars
