// Neighbours from integer inner products, for points of many dimensions.
#include <numeric>

#include "algorithms/selection/quantized_points.h"
#include "core/kernel.h"

namespace exemplars::selection {
namespace {

using Floats = Simd<float>;

constexpr Index kTileSize = PairTile::kSize;
// Enough sources to hide the time of reading the targets from memory.
constexpr Index kProductSourcesPerTask = 24;
// A task of the search for all pairs takes a square of tiles, which reuses its rows in the cache.
// Its side is at most this many tiles, and leaves at least this many blocks for the threads.
constexpr Index kMaxBlockTiles = 6, kMinBlockCount = 12;

// The rows on whose pairs the filters are compared.
constexpr Index kSampleSize = 256;
// A projection has at most one component for this many rows, so that fitting it costs little beside
// the search, and is fitted to this many rows for each component.
constexpr Index kRowsPerComponent = 64, kTrainingRowsPerComponent = 8, kMaxComponents = 384;
// The time of a product of floats and of one of int16, in products of bytes.
constexpr double kFloatCost = 4, kInt16Cost = 2;

// Reports those of `items` whose bounds, which are kStride apart, are below their limits.
template <Index kStride>
void reportNeighbours(Index source, const std::int32_t* items, const float* bounds,
                      const float* limits, Index count, NeighbourSearch::Sink sink) {
  Neighbour neighbours[kTileSize];
  std::size_t length = 0;
  EXEMPLARS_UNROLL for (Index i = 0; i < count; ++i) {
    const float bound = bounds[i * kStride];
    neighbours[length] = {items[i], bound};
    length += isBelow(bound, limits[i]);
  }
  if (length > 0) sink(source, {neighbours, length});
}

// Bounds distances by those between the points, or their projections, quantized to Element.
template <class Element>
class ProductSearch final : public NeighbourSearch {
 public:
  ProductSearch(Context& context, const MetricTransform& transform, const Points& rows,
                std::optional<Projection> projection = {})
      : NeighbourSearch(sizeof(Element) == 1 ? "byteProductBounds" : "productBounds",
                        2 * kProductSourcesPerTask),
        transform_(transform),
        rows_(rows),
        projection_(std::move(projection)),
        targets_(context, transform, rows, projection_) {}

  void search(Context& context, std::span<const Index> sources, const Array<float>& limits,
              Sink sink) const override {
    if (std::ssize(sources) == rows_.rows) return searchAllPairs(context, limits, sink);
    context.parallelForRanges(
        sources.size(), kProductSourcesPerTask, [&](Index first, Index count) {
          const auto part = sources.subspan(first, count);
          Bytes buffer;
          const Operand left(context, transform_, gatherRows(rows_, part, buffer), projection_);
          for (Index column = 0; column < rows_.rows; column += kTileSize) {
            searchTile(
                context, left, 0, column, limits, false,
                [&](Index row, std::span<const Neighbour> found) { sink(part[row], found); });
          }
        });
  }

 private:
  using Operand = QuantizedPoints<Element>;

  // Each tile serves both its rows and its columns. The tasks of one round have no item in common.
  void searchAllPairs(Context& context, const Array<float>& limits, Sink sink) const {
    const Index size = rows_.rows;
    const Index blockSize =
        kTileSize * std::clamp<Index>(size / kTileSize / kMinBlockCount, 1, kMaxBlockTiles);
    const Index blockCount = ceilDiv(size, blockSize);
    const auto getEnd = [&](Index block) { return std::min(size, (block + 1) * blockSize); };
    for (Index round = 0; round < blockCount; ++round) {
      context.reportProgress("neighbours", 0.5 * round / blockCount);
      context.parallelFor(blockCount, [&](Index block, int) {
        const Index other = (round + blockCount - block) % blockCount;
        for (Index row = block * blockSize; row < getEnd(block); row += kTileSize) {
          for (Index column = std::max(row, other * blockSize); column < getEnd(other);
               column += kTileSize) {
            searchTile(context, targets_, row, column, limits, row < column, sink);
          }
        }
      });
    }
  }

  // Reports the neighbours of the tile's rows and, if `isMirrored`, those of its columns too.
  void searchTile(Context& context, const Operand& left, Index firstRow, Index firstColumn,
                  const Array<float>& limits, bool isMirrored, Sink sink) const {
    alignas(64) float values[kTileSize * kTileSize];
    const PairTile tile{firstRow,    std::min(kTileSize, left.rows().size() - firstRow),
                        firstColumn, std::min(kTileSize, rows_.rows - firstColumn),
                        values,      &left == &targets_};
    left.rows().computeTile(context, PairQuantity::kSquaredDistance, targets_.rows(), tile, values);
    const float* columnLimits = &limits[firstColumn];
    const float maxSquare = targets_.getMaxSquare(
        left, tile,
        std::max(limits.segment(firstColumn, tile.columnCount).maxCoeff(),
                 isMirrored ? limits.segment(firstRow, tile.rowCount).maxCoeff() : 0));

    std::int32_t columns[kTileSize];
    std::iota(columns, columns + kTileSize, static_cast<std::int32_t>(firstColumn));
    // The rows that may have a neighbour. Their bounds replace the first rows of `values`.
    std::int32_t keptRows[kTileSize];
    float keptLimits[kTileSize];
    Index keptCount = 0;
    for (Index row = 0; row < tile.rowCount; ++row) {
      Floats minimum = Floats::load(tile.row(row));
      for (Index j = Floats::kLanes; j < tile.columnCount; j += Floats::kLanes) {
        minimum = min(minimum, Floats::load(tile.row(row) + j));
      }
      if (minimum.reduceMin() > maxSquare) continue;
      float* bounds = values + keptCount * kTileSize;
      targets_.computeBounds(left, firstRow + row, firstColumn, tile.columnCount, tile.row(row),
                             bounds);
      reportNeighbours<1>(firstRow + row, columns, bounds, columnLimits, tile.columnCount, sink);
      keptLimits[keptCount] = isMirrored ? limits[firstRow + row] : 0;
      keptRows[keptCount++] = static_cast<std::int32_t>(firstRow + row);
    }
    for (Index j = 0; isMirrored && keptCount > 0 && j < tile.columnCount; ++j) {
      reportNeighbours<kTileSize>(firstColumn + j, keptRows, values + j, keptLimits, keptCount,
                                  sink);
    }
  }

  const MetricTransform& transform_;
  Points rows_;
  std::optional<Projection> projection_;
  Operand targets_;
};

// Evenly spaced rows, from row `offset` on.
Points sampleRows(const Points& rows, Index count, Index offset, Bytes& buffer) {
  std::vector<Index> items(std::min(count, rows.rows));
  for (Index i = 0; i < std::ssize(items); ++i) {
    items[i] = (i * rows.rows / std::ssize(items) + offset) % rows.rows;
  }
  return gatherRows(rows, items, buffer);
}

// The share of the pairs of `sample` that a search reports.
template <class Element>
double measureReportedShare(Context& context, const MetricTransform& transform,
                            const Points& sample, double limit,
                            const std::optional<Projection>& projection = {}) {
  std::vector<Index> sources(sample.rows), counts(sample.rows);
  std::iota(sources.begin(), sources.end(), 0);
  const auto countNeighbours = [&](Index source, std::span<const Neighbour> neighbours) {
    counts[source] += std::ssize(neighbours);
  };
  ProductSearch<Element>(context, transform, sample, projection)
      .search(context, sources, Array<float>::Constant(sample.rows, toUpperBound(limit)),
              countNeighbours);
  return 1.0 * std::reduce(counts.begin(), counts.end()) / sample.rows / sample.rows;
}

// Within a small radius, a few principal components at low precision rule out nearly every pair.
// Returns the search in bytes that costs the least on a sample, or null if int16 costs less.
std::unique_ptr<NeighbourSearch> createByteSearch(Context& context, const GatheredSpace& space,
                                                  double limit, const Tuning& tuning) {
  constexpr Index kStep = Projection::kWidthMultiple;
  const MetricTransform& transform = space.transform();
  const Index dimensions = transform.dimensions;
  Bytes buffer, trainingBuffer;
  const Points sample = sampleRows(space.rows(), kSampleSize, 0, buffer);
  const double trueShare = measureReportedShare<std::int16_t>(context, transform, sample, limit);
  const auto measureFalsePositiveCost = [&](const std::optional<Projection>& projection) {
    const double share =
        measureReportedShare<std::int8_t>(context, transform, sample, limit, projection);
    return tuning.falsePositiveCost * (share - trueShare);
  };
  double bestCost = dimensions + measureFalsePositiveCost({});
  if (bestCost >= kInt16Cost * dimensions) return nullptr;

  std::optional<Projection> best;
  if (dimensions >= 2 * kStep) {
    const Index maxWidth = roundUp(
        std::min({ceilDiv(space.size(), kRowsPerComponent), dimensions / 2, kMaxComponents}),
        kStep);
    const Projection components(
        context, transform,
        sampleRows(space.rows(), kTrainingRowsPerComponent * maxWidth, 1, trainingBuffer),
        maxWidth);
    // Each row is projected once, and is in N / 2 pairs.
    const double componentCost = 1 + kFloatCost * dimensions / (space.size() / 2.0);
    for (Index width = kStep; width <= maxWidth && width * componentCost < bestCost;
         width += kStep) {
      Projection projection = components.truncate(width);
      const double cost = width * componentCost + measureFalsePositiveCost(projection);
      if (cost >= bestCost) continue;
      bestCost = cost;
      best = std::move(projection);
    }
  }
  return std::make_unique<ProductSearch<std::int8_t>>(context, transform, space.rows(),
                                                      std::move(best));
}

}  // namespace

std::unique_ptr<NeighbourSearch> createProductSearch(Context& context, const GatheredSpace& space,
                                                     double maxLimit, const Tuning& tuning) {
  if (maxLimit < kInfinity && space.size() >= tuning.minByteSearchRows) {
    if (auto search = createByteSearch(context, space, maxLimit, tuning)) return search;
  }
  return std::make_unique<ProductSearch<std::int16_t>>(context, space.transform(), space.rows());
}

}  // namespace exemplars::selection
