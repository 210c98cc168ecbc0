// Tiles put together from the rows of a Space: a matrix, a caller's function or a graph.
#pragma once

#include "spaces/space.h"
#include "spaces/tiles.h"

namespace exemplars::tiles {

// The power of two by which the distances of a space fit float32.
double findTileScale(Context& context, const Space& space);

// One sweep at a time. Distances are scaled to fit float32.
class SpaceTiles final : public TileSource {
 public:
  SpaceTiles(Context& context, const Space& space);

  void sweep(Context& context, const Sweep& sweep, TileVisitor visit) const override;

 private:
  float toScaledFloat(double distance) const;
  void cacheRows(Context& context, std::span<const Index> sources) const;
  void fetchRow(Context& context, const Sweep& sweep, Index source, float* out) const;

  const Space& space_;
  double scale_;
  mutable std::vector<std::vector<float>> cachedRows_;  // Rows computed so far, in a small space.
};

}  // namespace exemplars::tiles
