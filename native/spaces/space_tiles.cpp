#include "spaces/space_tiles.h"

#include <cmath>

#include "spaces/landmarks.h"

namespace exemplars::tiles {
namespace {

// Up to this size (64 MB) no row is computed twice.
constexpr Index kMaxCachedItems = 4096;
// Rows held at once. More keep more threads busy.
constexpr Index kBatch = 2 * kGroupSize;
// What a short distance is scaled to, which leaves float32 room on both sides.
constexpr double kScaledMinDistance = 0x1p-30;
// Strips that one task transposes.
constexpr Index kTaskStrips = 16;

}  // namespace

// The shortest distance sets the scale, since a huge number often marks what is out of reach.
double findTileScale(Context& context, const Space& space) {
  double shortest = kInfinity;
  Array<double> row(space.size());
  for (const Index item : {Index{0}, space.size() / 2, space.size() - 1}) {
    space.computeRow(context, item, row.data());
    for (const double distance : row) {
      if (distance > 0) shortest = std::min(shortest, distance);
    }
  }
  if (shortest == kInfinity) return 1;
  return std::ldexp(kScaledMinDistance, -std::ilogb(std::max(shortest, 1e-300)));
}

SpaceTiles::SpaceTiles(Context& context, const Space& space)
    : TileSource(space.size(), space.traits().isSymmetric && space.traits().hasTriangleInequality
                                   ? Triangle::kDistance
                                   : Triangle::kNothing),
      space_(space),
      scale_(findTileScale(context, space)),
      cachedRows_(size() <= kMaxCachedItems ? size() : 0) {}

float SpaceTiles::toScaledFloat(double distance) const {
  const double scaled = distance * scale_;
  return scaled >= 0 && scaled < kMaxDistance ? static_cast<float>(scaled) : kMaxDistance;
}

void SpaceTiles::cacheRows(Context& context, std::span<const Index> sources) const {
  Items missing;
  for (const Index source : sources) {
    if (!cachedRows_[source].empty()) continue;
    cachedRows_[source].resize(size());
    missing.push_back(source);
  }
  context.parallelFor(std::ssize(missing), [&](Index task, int) {
    Array<double> row(size());
    space_.computeRow(context, missing[task], row.data());
    for (Index item = 0; item < size(); ++item)
      cachedRows_[missing[task]][item] = toScaledFloat(row[item]);
  });
}

void SpaceTiles::fetchRow(Context& context, const Sweep& sweep, Index source, float* out) const {
  const Index item = sweep.sources[source], targets = std::ssize(sweep.targets);
  if (sweep.backwards && !space_.traits().isSymmetric) {
    Array<double> column(size());
    space_.computeColumn(context, item, column.data());
    for (Index i = 0; i < targets; ++i) out[i] = toScaledFloat(column[sweep.targets[i]]);
    return;
  }
  if (!cachedRows_.empty()) {
    for (Index i = 0; i < targets; ++i) out[i] = cachedRows_[item][sweep.targets[i]];
    return;
  }
  Items firsts, requested;
  for (Index first = 0; first < targets; first += kStripSize) {
    if (sweep.pruner && !sweep.pruner->needs(first / kStripSize, source / kGroupSize)) continue;
    const auto strip = sweep.targets.subspan(first, std::min(kStripSize, targets - first));
    firsts.push_back(first);
    requested.insert(requested.end(), strip.begin(), strip.end());
  }
  Array<double> part(requested.size());
  space_.computePartialRow(context, item, requested, part.data());
  for (Index i = 0; i < part.size(); ++i)
    out[firsts[i / kStripSize] + i % kStripSize] = toScaledFloat(part[i]);
}

void SpaceTiles::sweep(Context& context, const Sweep& sweep, TileVisitor visit) const {
  const Index sources = std::ssize(sweep.sources), targets = std::ssize(sweep.targets);
  if (!cachedRows_.empty() && (!sweep.backwards || space_.traits().isSymmetric)) {
    cacheRows(context, sweep.sources);
  }
  Matrix<float> rows(std::min(kBatch, sources), targets);
  for (Index batch = 0; batch < sources; batch += kBatch) {
    const Index count = std::min(kBatch, sources - batch);
    context.parallelFor(count,
                        [&](Index i, int) { fetchRow(context, sweep, batch + i, &rows(i, 0)); });
    context.parallelForRanges(targets, kTaskStrips * kStripSize, [&](Index begin, Index length) {
      float values[kStripSize][kGroupSize] = {};
      for (Index first = begin; first < begin + length; first += kStripSize) {
        for (Index from = 0; from < count; from += kGroupSize) {
          const Tile tile{first,        std::min(kStripSize, targets - first),
                          batch + from, std::min<Index>(kGroupSize, count - from),
                          values[0],    kGroupSize};
          if (sweep.pruner && !sweep.pruner->needs(tile.strip(), tile.firstSource / kGroupSize))
            continue;
          for (Index lane = 0; lane < tile.sources; ++lane) {
            for (Index i = 0; i < tile.targets; ++i) values[i][lane] = rows(from + lane, first + i);
          }
          visit(tile);
        }
        if (sweep.finish && batch + count == sources) (*sweep.finish)(first / kStripSize);
      }
    });
  }
}

}  // namespace exemplars::tiles
