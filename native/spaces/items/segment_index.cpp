#include "spaces/items/segment_index.h"

#include <bit>

#include "spaces/items/postings.h"

namespace exemplars {
namespace {

// A longer segment is hashed by this many symbols, evenly spaced.
constexpr Index kMaxHashedSymbols = 32;
constexpr std::uint64_t kSegmentHashFactor = 0x9e3779b97f4a7c15;

class SegmentIndex final : public RangeIndex {
 public:
  SegmentIndex(Context& context, const Sequences<Symbol>& strings, Index radius)
      : strings_(strings),
        radius_(radius),
        bucketCount_(std::bit_ceil<std::uint64_t>(strings.size() * (radius + 1))) {
    context.reserveMemory(1.0 * bucketCount_ * (sizeof(Entry) + sizeof(Index)),
                          "an index of the strings");
    buckets_ = Postings<Entry>(static_cast<Index>(bucketCount_), [&](const auto& add) {
      for (Index item = 0; item < strings.size(); ++item) {
        context.throwIfCancelled();
        const auto text = strings[item];
        const Index length = std::ssize(text);
        const std::uint64_t signature = computeSignature(text);
        for (Index segment = 0; segment <= radius; ++segment) {
          const std::uint64_t hash = hashSegment(text, getStart(length, segment), length, segment);
          add(getBucket(hash),
              Entry{signature, static_cast<std::uint32_t>(hash), static_cast<std::int32_t>(item)});
        }
      }
    });
  }

  void findCandidates(Context& context, Index item, std::vector<Index>& out) const override {
    const auto text = strings_[item];
    const Index size = std::ssize(text);
    const std::uint64_t signature = computeSignature(text);
    for (Index length = std::max<Index>(size - radius_, 0); length <= size + radius_; ++length) {
      context.throwIfCancelled();
      const Index difference = size - length;
      // Each edit removes at most one symbol and adds at most one.
      const Index maxLost = radius_ - std::max<Index>(-difference, 0);
      const Index maxGained = radius_ - std::max<Index>(difference, 0);
      for (Index segment = 0; segment <= radius_; ++segment) {
        // Some intact segment has at most `segment` edits before it, and `after` behind it.
        const Index start = getStart(length, segment), after = radius_ - segment;
        const Index width = getStart(length, segment + 1) - start;
        const Index last = std::min({start + segment, start + difference + after, size - width});
        for (Index offset = std::max({start - segment, start + difference - after, Index{0}});
             offset <= last; ++offset) {
          const std::uint64_t hash = hashSegment(text, offset, length, segment);
          for (const Entry& entry : buckets_[getBucket(hash)]) {
            const bool hasSameHash = entry.hash == static_cast<std::uint32_t>(hash);
            const bool hasLostFew = std::popcount(signature & ~entry.signature) <= maxLost;
            const bool hasGainedFew = std::popcount(entry.signature & ~signature) <= maxGained;
            if (hasSameHash & hasLostFew & hasGainedFew) out.push_back(entry.item);
          }
        }
      }
    }
  }

 private:
  struct Entry {
    std::uint64_t signature;
    std::uint32_t hash;
    std::int32_t item;
  };

  // For each of 32 classes of symbols, whether it occurs, and whether it does so twice.
  static std::uint64_t computeSignature(std::span<const Symbol> text) {
    std::uint64_t once = 0, twice = 0;
    for (const Symbol symbol : text) {
      const std::uint64_t bit = std::uint64_t{1} << (symbol & 31);
      twice |= once & bit;
      once |= bit;
    }
    return once | twice << 32;
  }

  Index getStart(Index length, Index segment) const { return length * segment / (radius_ + 1); }
  Index getBucket(std::uint64_t hash) const {
    return static_cast<Index>((hash >> 32) & (bucketCount_ - 1));
  }

  // Hashes the symbols of `text` from `offset` on, as that segment of a string of that length.
  std::uint64_t hashSegment(std::span<const Symbol> text, Index offset, Index length,
                            Index segment) const {
    const Index width = getStart(length, segment + 1) - getStart(length, segment);
    std::uint64_t hash = (length * (radius_ + 1) + segment + 1) * kSegmentHashFactor;
    for (Index i = 0; i < width; i += 1 + width / kMaxHashedSymbols)
      hash = (std::rotl(hash, 23) ^ text[offset + i]) * kSegmentHashFactor;
    return hash;
  }

  Sequences<Symbol> strings_;
  Index radius_;
  std::uint64_t bucketCount_;
  Postings<Entry> buckets_;
};

}  // namespace

std::unique_ptr<RangeIndex> createSegmentIndex(Context& context, const Sequences<Symbol>& strings,
                                               double radius) {
  const double lookupCount = std::pow(std::floor(radius) + 1, 3);
  if (lookupCount > strings.size()) return nullptr;
  return std::make_unique<SegmentIndex>(context, strings, static_cast<Index>(radius));
}

}  // namespace exemplars
