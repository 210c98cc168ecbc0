// Distances between two lists of items, in float32 tiles.
#pragma once

#include <bit>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "core/context.h"

namespace exemplars::tiles {

using Items = std::vector<Index>;

// Sources are handled in groups that fill a vector register, and targets in strips. Longer strips
// make better use of each load; shorter ones are more often skipped as too far.
inline constexpr int kGroupSize = 16;
inline constexpr Index kStripSize = 48;
// The most sources in one tile, which should stay in the L1 cache.
inline constexpr Index kTileSources = 128;

// One distance for each source of a group.
using GroupVector = Eigen::Array<float, kGroupSize, 1>;

// Part of one strip, against whole groups. Lanes past the last source hold no meaning.
struct Tile {
  Index firstTarget, targets;
  Index firstSource, sources;
  const float* values;
  Index stride;

  Index strip() const { return firstTarget / kStripSize; }
  const float* row(Index target) const { return values + target * stride; }

  // To within 2⁻¹⁶ of the distance. Distances are not negative, so their bits order as they do, and
  // with the source in the lowest bits one minimum finds it.
  Index findNearestSource(Index target) const {
    constexpr std::int32_t kSourceBits = kTileSources - 1, kNone = 0x7fffffff & ~kSourceBits;
    const float* distances = row(target);
    const auto filled = static_cast<std::int32_t>(sources);
    std::int32_t minKey = kNone;
    for (std::int32_t i = 0; i < (filled + kGroupSize - 1) / kGroupSize * kGroupSize; ++i) {
      const std::int32_t key = (std::bit_cast<std::int32_t>(distances[i]) & kNone) | i;
      minKey = std::min(minKey, i < filled ? key : kNone);
    }
    return minKey & kSourceBits;
  }

  int countWithin(Index target, float limit) const {
    const float* distances = row(target);
    const auto filled = static_cast<std::int32_t>(sources);
    int count = 0;
    for (std::int32_t i = 0; i < (filled + kGroupSize - 1) / kGroupSize * kGroupSize; ++i) {
      count += (i < filled) & (distances[i] <= limit);
    }
    return count;
  }
};

class TilePruner;
using TileVisitor = FunctionRef<void(const Tile&)>;

struct Sweep {
  std::span<const Index> sources, targets;
  const TilePruner* pruner = nullptr;  // Names the tiles that may be left out.
  bool backwards = false;              // Measure from the targets to the sources.
  // Called after the last tile of each strip, while that is still in cache.
  std::optional<FunctionRef<void(Index strip)>> finish = {};
};

// Distances are never NaN, negative or above this.
inline constexpr float kMaxDistance = 1e30F;

class TileSource {
 public:
  // What obeys the triangle inequality.
  enum class Triangle { kNothing, kDistance, kSquareRoot };

  virtual ~TileSource() = default;

  // Visits tiles in parallel. Those of one strip come one after another, by ascending source.
  virtual void sweep(Context& context, const Sweep& sweep, TileVisitor visit) const = 0;

  // Whether rounding is small beside working distances of this size.
  virtual bool resolves(double /*distance*/) const { return true; }

  // The coordinates that one distance compares, or 0 for items other than points.
  virtual Index dimensions() const { return 0; }

  Index size() const { return size_; }
  Triangle triangle() const { return triangle_; }

 protected:
  TileSource(Index size, Triangle triangle) : size_(size), triangle_(triangle) {}

 private:
  Index size_;
  Triangle triangle_;
};

inline Items selectItems(const Items& items, const Items& positions) {
  Items selected;
  for (const Index position : positions) selected.push_back(items[position]);
  return selected;
}

inline Items createIndexRange(Index count) {
  Items items(count);
  std::iota(items.begin(), items.end(), 0);
  return items;
}

}  // namespace exemplars::tiles
