// Tiles of the number of columns that differ, between rows of zeros and ones.
#pragma once

#include "spaces/bit_panel.h"

namespace exemplars::tiles {

// The part of PointTiles that replaces its copy of the points, at one bit for each value.
class BitTiles {
 public:
  // Empty unless the metric counts mismatches, and the rows are packed bits or copies of them.
  static std::optional<BitTiles> create(Context& context, const MetricTransform& transform,
                                        const Points& rows);

  // As TileSource::sweep.
  void sweep(Context& context, const Sweep& sweep, TileVisitor visit) const;
  // The same from `sources`, which may hold any values.
  void sweep(Context& context, const Points& sources, const Sweep& sweep, TileVisitor visit) const;

  // sum += factor·point
  void addPoint(Index item, double factor, double* sum) const;

 private:
  BitTiles(BitRows rows, Index columns) : rows_(std::move(rows)), columns_(columns) {}

  void sweepPanel(Context& context, const BitPanel& sources, const Sweep& sweep,
                  TileVisitor visit) const;

  BitRows rows_;
  Index columns_;
};

}  // namespace exemplars::tiles
