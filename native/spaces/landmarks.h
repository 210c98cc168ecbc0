// Gives items of any kind coordinates: their distances from a few landmarks (Bourgain, 1985).
// Sorting by these puts near items side by side, and in a metric no coordinate differs by more
// than the distance, so whole tiles can be ruled out.
#pragma once

#include "core/random.h"
#include "spaces/tiles.h"

namespace exemplars::tiles {

class LandmarkEmbedding {
 public:
  LandmarkEmbedding(Context& context, const TileSource& distances, Random& random);

  // All items, as the leaves of a k-d tree.
  const Items& order() const { return order_; }
  // Brings items into that order, and drops repeats.
  void sort(Items& items) const;

  Index getRank(Index item) const { return ranks_[item]; }

  // No item is further from this one, where the triangle inequality holds.
  float maxDistanceFrom(Index item) const;

 private:
  friend class TilePruner;

  void split(Context& context, std::span<Index> items);

  TileSource::Triangle triangle_;
  std::vector<GroupVector> coordinates_;
  GroupVector extents_ = GroupVector::Constant(kMaxDistance);  // The greatest of each.
  Items order_;
  std::vector<Index> ranks_;
};

// Rules out the tiles of a sweep in which every pair lies beyond its reach.
class TilePruner {
 public:
  // Items in the embedding's order, and how far each looks. One side has no reaches.
  struct Side {
    std::span<const Index> items;
    std::span<const float> reaches = {};
  };

  TilePruner(Context& context, const LandmarkEmbedding& embedding, Side sources, Side targets);

  // Keeps the tiles whose flag is not 0, in a matrix with one row for each strip.
  explicit TilePruner(Matrix<std::uint8_t> flags) : flags_(std::move(flags)) {}

  bool needs(Index strip, Index group) const {
    if (flags_.size() > 0) return flags_(strip, group);
    const Box &a = strips_[strip], &b = groups_[group];
    return (a.low - b.high).max(b.low - a.high).maxCoeff() <= a.reach + b.reach;
  }

 private:
  struct Box {
    GroupVector low, high;
    float reach;
  };

  static std::vector<Box> computeBoxes(Context& context, const LandmarkEmbedding& embedding,
                                       Side side, Index step);

  std::vector<Box> groups_, strips_;
  Matrix<std::uint8_t> flags_;
};

}  // namespace exemplars::tiles
