#include "spaces/landmarks.h"

namespace exemplars::tiles {
namespace {

// Items looked at to choose the coordinate of a split.
constexpr Index kSplitSample = 32;
// Smaller parts are not worth a task.
constexpr Index kParallelSplit = 2048;
// Boxes grow by this fraction, to cover the rounding of float32 coordinates.
constexpr float kBoxSlack = 1e-6F;

}  // namespace

LandmarkEmbedding::LandmarkEmbedding(Context& context, const TileSource& distances, Random& random)
    : triangle_(distances.triangle()),
      coordinates_(distances.size(), GroupVector::Zero()),
      order_(createIndexRange(distances.size())),
      ranks_(distances.size()) {
  if (distances.size() > kStripSize) {
    Items landmarks(kGroupSize);
    for (Index& landmark : landmarks) landmark = random.below(distances.size());
    distances.sweep(context, {landmarks, order_}, [&](const Tile& tile) {
      for (Index target = 0; target < tile.targets; ++target) {
        GroupVector& entry = coordinates_[tile.firstTarget + target];
        entry = GroupVector::Map(tile.row(target));
        if (triangle_ == TileSource::Triangle::kSquareRoot) entry = entry.sqrt();
      }
    });
    extents_.setZero();
    for (const GroupVector& entry : coordinates_) extents_ = extents_.max(entry);
    split(context, order_);
  }
  for (Index rank = 0; rank < distances.size(); ++rank) ranks_[order_[rank]] = rank;
}

void LandmarkEmbedding::split(Context& context, std::span<Index> items) {
  const Index size = std::ssize(items);
  if (size <= kGroupSize / 2) return;
  context.throwIfCancelled();
  const Index step = ceilDiv(size, kSplitSample);
  GroupVector mean = GroupVector::Zero(), spread = GroupVector::Zero();
  for (Index i = 0; i < size; i += step) mean += coordinates_[items[i]];
  mean /= static_cast<float>(ceilDiv(size, step));
  for (Index i = 0; i < size; i += step) spread += (coordinates_[items[i]] - mean).abs();
  Index axis;
  spread.maxCoeff(&axis);

  // Parts end where strips and groups do.
  const Index half = roundUp(size / 2, size > kStripSize   ? kStripSize
                                       : size > kGroupSize ? kGroupSize
                                                           : 1);
  {
    std::vector<std::pair<float, std::uint32_t>> keyed(size);
    for (Index i = 0; i < size; ++i) keyed[i] = {coordinates_[items[i]][axis], items[i]};
    std::nth_element(keyed.begin(), keyed.begin() + half, keyed.end());
    for (Index i = 0; i < size; ++i) items[i] = keyed[i].second;
  }
  const auto splitPart = [&](Index part, int) {
    split(context, part == 0 ? items.first(half) : items.subspan(half));
  };
  if (size >= kParallelSplit) return context.parallelFor(2, splitPart);
  splitPart(0, 0);
  splitPart(1, 0);
}

void LandmarkEmbedding::sort(Items& items) const {
  std::vector<bool> current(order_.size());
  for (const Index item : items) current[ranks_[item]] = true;
  items.clear();
  for (std::size_t rank = 0; rank < order_.size(); ++rank) {
    if (current[rank]) items.push_back(order_[rank]);
  }
}

float LandmarkEmbedding::maxDistanceFrom(Index item) const {
  const GroupVector upperBounds = coordinates_[item] + extents_;
  const double bound = upperBounds.minCoeff();
  const bool isRoot = triangle_ == TileSource::Triangle::kSquareRoot;
  return static_cast<float>(std::min<double>(isRoot ? bound * bound : bound, kMaxDistance));
}

TilePruner::TilePruner(Context& context, const LandmarkEmbedding& embedding, Side sources,
                       Side targets)
    : groups_(computeBoxes(context, embedding, sources, kGroupSize)),
      strips_(computeBoxes(context, embedding, targets, kStripSize)) {}

std::vector<TilePruner::Box> TilePruner::computeBoxes(Context& context,
                                                      const LandmarkEmbedding& embedding, Side side,
                                                      Index step) {
  std::vector<Box> boxes;
  for (Index first = 0; first < std::ssize(side.items); first += step) {
    context.throwIfCancelled();
    Box box{GroupVector::Constant(kMaxDistance), GroupVector::Zero(), 0};
    for (Index i = first; i < std::min(first + step, std::ssize(side.items)); ++i) {
      const GroupVector& entry = embedding.coordinates_[side.items[i]];
      box.low = box.low.min(entry);
      box.high = box.high.max(entry);
      if (!side.reaches.empty()) box.reach = std::max(box.reach, side.reaches[i]);
    }
    box.high *= 1 + kBoxSlack;
    if (embedding.triangle_ == TileSource::Triangle::kSquareRoot) box.reach = std::sqrt(box.reach);
    if (embedding.triangle_ == TileSource::Triangle::kNothing) box.reach = kMaxDistance;
    boxes.push_back(box);
  }
  return boxes;
}

}  // namespace exemplars::tiles
