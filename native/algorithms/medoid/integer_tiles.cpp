// Lower bounds on Euclidean energies from all pairs of quantized rows.
//
// An 8-bit distance may be off by 3%, which is more than the energies of embeddings differ. But the
// mean squared distance T = |x − μ|² + Σ w·|x_j − μ|² needs no pairs, and
//
//   E² = T − σ²,
//
// where σ is the standard deviation of the distances from x. In many dimensions σ is a few percent
// of E, so an upper bound on σ from quantized distances bounds E to about 0.2%.
#include "algorithms/medoid/tiles.h"
#include "core/simd.h"
#include "metrics/quantized_rows.h"

namespace exemplars {
namespace {

using Floats = Simd<float>;

constexpr Index kTileSize = PairTile::kSize;
// The relative error of a float32 sum over one row or column of a tile.
constexpr double kSumError = (kTileSize + 8) * 0x1p-24;

// Σ w·distance and Σ w·distance², by block of targets and then by source. Each element belongs to
// one tile, so the totals do not depend on the order of the tiles.
struct PartialSums {
  Matrix<float> distances, squares;

  void add(const PairTile& tile, const float* weights) {
    const Index rowBlock = tile.firstRow / kTileSize, columnBlock = tile.firstColumn / kTileSize;
    const Floats zero = Floats::broadcast(0);
    float* columnDistances = &distances(rowBlock, tile.firstColumn);
    float* columnSquares = &squares(rowBlock, tile.firstColumn);
    for (Index i = 0; i < tile.rowCount; ++i) {
      const Floats rowWeight = Floats::broadcast(weights[tile.firstRow + i]);
      Floats rowDistances = zero, rowSquares = zero;
      for (Index j = 0; j < tile.columnCount; j += Floats::kLanes) {
        const Floats distance = Floats::load(tile.row(i) + j), square = distance * distance;
        const Floats columnWeight = Floats::load(weights + tile.firstColumn + j);
        rowDistances = mulAdd(distance, columnWeight, rowDistances);
        rowSquares = mulAdd(square, columnWeight, rowSquares);
        mulAdd(distance, rowWeight, Floats::load(columnDistances + j)).store(columnDistances + j);
        mulAdd(square, rowWeight, Floats::load(columnSquares + j)).store(columnSquares + j);
      }
      if (tile.isDiagonal()) continue;
      distances(columnBlock, tile.firstRow + i) = rowDistances.sum();
      squares(columnBlock, tile.firstRow + i) = rowSquares.sum();
    }
  }
};

}  // namespace

template <class Element>
void raiseBoundsByIntegerTiles(Context& context, const Points& rows,
                               const MetricTransform& transform, std::span<Candidate> candidates) {
  context.reportProgress("tiles", 0.1);
  const QuantizedRows<Element> quantized(context, transform, rows);
  const Index blockCount = ceilDiv(rows.rows, kTileSize), paddedSize = blockCount * kTileSize;
  Array<double> weights(rows.rows);
  for (Index row = 0; row < rows.rows; ++row)
    weights[row] = rows.weight(row) / transform.totalWeight;
  Array<float> paddedWeights = Array<float>::Zero(paddedSize);
  paddedWeights.head(rows.rows) = weights.cast<float>();
  PartialSums sums{Matrix<float>::Zero(blockCount, paddedSize),
                   Matrix<float>::Zero(blockCount, paddedSize)};
  quantized.forEachTile(context, PairQuantity::kDistance,
                        [&](const PairTile& tile) { sums.add(tile, paddedWeights.data()); });

  const Array<double> errors = quantized.computeDistanceErrors();
  const double rmsError = std::sqrt((weights * errors.square()).sum());
  const double variance = (weights * quantized.squaredNorms()).sum();
  const double normError = (transform.dimensions + 32) * 0x1p-24;
  const double centreError = transform.centreResidue.matrix().norm();
  for (Candidate& item : candidates) {
    const Index row = item.index;
    // The constants cover underflow.
    const double mean = (1 - kSumError) * sums.distances.col(row).cast<double>().sum() - 1e-30;
    const double meanSquare = (1 + kSumError) * sums.squares.col(row).cast<double>().sum() + 1e-30;
    const double error = errors[row] + rmsError, squaredNorm = quantized.squaredNorms()[row];
    const double trueMeanSquare = (1 - normError) * (squaredNorm + variance) -
                                  2 * centreError * std::sqrt(squaredNorm) - 1e-30;
    // The row's distance from itself has no error, so σ is taken over the weight of the others.
    const double otherWeight = 1 - weights[row] + kBoundSlack;
    const double deviation =
        std::sqrt(std::max(0.0, otherWeight * meanSquare - mean * std::abs(mean))) +
        std::sqrt(otherWeight) * error;
    const double squaredBound = otherWeight * trueMeanSquare - deviation * deviation;
    item.bound = std::max({item.bound, mean - error, std::sqrt(std::max(0.0, squaredBound))});
  }
}

template void raiseBoundsByIntegerTiles<std::int8_t>(Context&, const Points&,
                                                     const MetricTransform&, std::span<Candidate>);
template void raiseBoundsByIntegerTiles<std::int16_t>(Context&, const Points&,
                                                      const MetricTransform&, std::span<Candidate>);

}  // namespace exemplars
