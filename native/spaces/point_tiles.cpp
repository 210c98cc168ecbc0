#include "spaces/point_tiles.h"

#include "spaces/strip_sweep.h"

namespace exemplars::tiles {
namespace {

// Coordinates that one task copies.
constexpr Index kCopyValues = 1 << 14;
// How many times larger than its rounding error a distance must be.
constexpr double kMinErrorRatio = 200;

template <class S>
void copyPoints(Context& context, const MetricTransform& transform, const Points& rows,
                Sources<S>& to) {
  context.reserveMemory(1.0 * sizeof(S) * rows.rows * transform.dimensions,
                        "a tiled copy of the points");
  to.points.resize(rows.rows, transform.dimensions);
  to.squares.setZero(rows.rows);
  context.parallelForRanges(rows.rows, ceilDiv(kCopyValues, rows.columns),
                            [&](Index first, Index count) {
                              const Sources<S> part(transform, rows.slice(first, count));
                              to.points.middleRows(first, count) = part.points;
                              if (part.squares.size())
                                to.squares.segment(first, count) = part.squares;
                            });
}

template <class S>
void sweepPanel(Context& context, const Sources<S>& all, const Panel<S>& panel, const Sweep& sweep,
                TileVisitor visit) {
  const Index dimensions = all.points.cols();
  const auto loadStrip = [&](std::span<const Index> targets) {
    Sources<S> strip;
    strip.points.resize(std::ssize(targets), dimensions);
    strip.squares.resize(std::ssize(targets));
    for (Index i = 0; i < std::ssize(targets); ++i) {
      strip.points.row(i) = all.points.row(targets[i]);
      strip.squares[i] = all.squares[targets[i]];
    }
    return [&panel, strip = std::move(strip)](Index first, Index count, S* out, Index stride) {
      panel.distances(strip, {0, strip.points.rows()}, {first, count}, out, stride);
    };
  };
  sweepStrips<S, Panel<S>::kStrip>(context, sweep, panel.size(), dimensions, loadStrip, visit);
}

TileSource::Triangle getTriangle(Metric metric) {
  return metric->hasTriangleInequality ? TileSource::Triangle::kDistance
         : metric->isSquared           ? TileSource::Triangle::kSquareRoot
                                       : TileSource::Triangle::kNothing;
}

// The squared distance above which inner products in S are accurate enough.
template <class S>
double getProductResolution(Index dimensions, double meanSquare) {
  return kMinErrorRatio * std::numeric_limits<S>::epsilon() / 2 * dimensions * meanSquare;
}

double toSquared(Metric metric, double distance) {
  return metric->isSquared ? distance : distance * distance;
}

}  // namespace

PointTiles::PointTiles(Context& context, const MetricTransform& transform, const Points& rows,
                       Precision precision)
    : TileSource(rows.rows, getTriangle(transform.metric)),
      transform_(transform),
      precision_(precision),
      rows_(rows),
      bits_(BitTiles::create(context, transform, rows)) {
  if (transform.metric->mapping == PointMapping::kIdentity ||
      (precision == Precision::kDouble && !usesProducts(transform))) {
    precision_ = Precision::kExact;
  }
  if (bits_) return;
  if (precision_ != Precision::kSingle) points_.emplace<Sources<double>>();
  if (precision_ == Precision::kExact) transform_.centre.setZero();
  std::visit([&](auto& points) { copyPoints(context, transform_, rows, points); }, points_);
}

void PointTiles::sweep(Context& context, const Sweep& sweep, TileVisitor visit) const {
  if (bits_) return bits_->sweep(context, sweep, visit);
  sweepRows(context, transform_, rows_.gather(context, sweep.sources).points(), sweep, visit);
}

void PointTiles::sweepFrom(Context& context, const Points& sources, std::span<const Index> targets,
                           TileVisitor visit) const {
  MetricTransform ofPoints = transform_;
  ofPoints.scale = 1;
  sweepRows(context, ofPoints, sources, {{}, targets}, visit);
}

void PointTiles::sweepRows(Context& context, const MetricTransform& transform,
                           const Points& sources, const Sweep& sweep, TileVisitor visit) const {
  if (bits_) return bits_->sweep(context, sources, sweep, visit);
  const auto run = [&]<class S>(const Sources<S>& all) {
    const Panel<S> panel(context, transform, sources, precision_ != Precision::kExact);
    sweepPanel(context, all, panel, sweep, visit);
  };
  std::visit(run, points_);
}

void PointTiles::addPoint(Index item, double factor, double* sum) const {
  if (bits_) return bits_->addPoint(item, factor, sum);
  const auto add = [&](const auto& all) {
    const auto* offset = &all.points.coeffRef(item, 0);
    const double* centre = transform_.centre.data();
#pragma omp simd
    for (Index j = 0; j < transform_.dimensions; ++j) sum[j] += factor * (centre[j] + offset[j]);
  };
  std::visit(add, points_);
}

bool PointTiles::resolves(double distance) const {
  if (precision_ == Precision::kExact) return true;
  const auto getSquaredError = [&]<class S>(const Sources<S>& all) -> double {
    constexpr double kRounding = std::numeric_limits<S>::epsilon() / 2;
    if (usesProducts(transform_)) {
      return getProductResolution<S>(transform_.dimensions, all.squares.mean());
    }
    return kMinErrorRatio * kMinErrorRatio * kRounding * kRounding * all.points.squaredNorm() /
           size();
  };
  return toSquared(transform_.metric, distance) > std::visit(getSquaredError, points_);
}

QuantizedTiles::QuantizedTiles(Context& context, const MetricTransform& transform,
                               const Points& rows)
    : TileSource(rows.rows, getTriangle(transform.metric)),
      metric_(transform.metric),
      dimensions_(transform.dimensions),
      rows_(context, transform, rows, Operands::kLeft) {}

void QuantizedTiles::sweep(Context& context, const Sweep& sweep, TileVisitor visit) const {
  const Rows sources(context, rows_, sweep.sources, Operands::kBoth);
  const auto loadStrip = [&](std::span<const Index> targets) {
    return [&, strip = Rows(context, rows_, targets, Operands::kLeft)](Index first, Index count,
                                                                       float* out, Index stride) {
      const PairTile tile{0, strip.size(), first, count, out, false};
      strip.computeTile(context, getWorkingDistance(metric_), sources, tile, out, stride);
    };
  };
  sweepStrips<float, Rows::kStripWidth>(context, sweep, sources.size(), dimensions_, loadStrip,
                                        visit);
}

bool QuantizedTiles::resolves(double distance) const {
  return toSquared(metric_, distance) >
             getProductResolution<float>(dimensions_, rows_.squaredNorms().mean()) &&
         rows_.resolves(getWorkingDistance(metric_), distance);
}

}  // namespace exemplars::tiles
