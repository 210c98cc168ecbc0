// Tiles between points in a metric.
#pragma once

#include <variant>

#include "metrics/panel.h"
#include "metrics/quantized_rows.h"
#include "spaces/bit_tiles.h"
#include "spaces/tiles.h"

namespace exemplars::tiles {

// From fastest to most accurate. The first two centre the points, and take the squared distances of
// wide rows from inner products, so their error grows with the distance from the centre. kExact
// subtracts the float64 rows themselves.
enum class Precision { kSingle, kDouble, kExact };

inline Precision getNextPrecision(Precision precision) {
  return precision == Precision::kSingle ? Precision::kDouble : Precision::kExact;
}

// It borrows the rows, and keeps a centred copy of them.
class PointTiles final : public TileSource {
 public:
  PointTiles(Context& context, const MetricTransform& transform, const Points& rows,
             Precision precision);

  void sweep(Context& context, const Sweep& sweep, TileVisitor visit) const override;

  // A sweep from any points of the transform, one in each row of `sources`.
  void sweepFrom(Context& context, const Points& sources, std::span<const Index> targets,
                 TileVisitor visit) const;

  // sum += factor·point
  void addPoint(Index item, double factor, double* sum) const;

  bool resolves(double distance) const override;
  Index dimensions() const override { return transform_.dimensions; }

  // The requested precision, or kExact where that costs no more or the metric needs it.
  Precision precision() const { return precision_; }

 private:
  void sweepRows(Context& context, const MetricTransform& transform, const Points& sources,
                 const Sweep& sweep, TileVisitor visit) const;

  MetricTransform transform_;
  Precision precision_;
  MemoryDataset rows_;
  std::optional<BitTiles> bits_;  // If set, points_ is empty.
  std::variant<Sources<float>, Sources<double>> points_;
};

// From int16 products, at twice the speed of Precision::kSingle and in half the memory, for a
// transform that supportsQuantization(). It resolves no distance that kSingle does not.
class QuantizedTiles final : public TileSource {
 public:
  QuantizedTiles(Context& context, const MetricTransform& transform, const Points& rows);

  void sweep(Context& context, const Sweep& sweep, TileVisitor visit) const override;
  bool resolves(double distance) const override;
  Index dimensions() const override { return dimensions_; }

 private:
  using Rows = QuantizedRows<std::int16_t>;

  Metric metric_;
  Index dimensions_;
  Rows rows_;
};

}  // namespace exemplars::tiles
