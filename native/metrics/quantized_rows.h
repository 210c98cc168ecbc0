// All pairwise distances or inner products of up to a few thousand wide rows, from narrow integers.
//
//   const QuantizedRows<std::int16_t> quantized(context, transform, rows);
//   const Matrix<float> distances = quantized.computeMatrix(context, getWorkingDistance(metric));
//
// Each row is rounded to integer multiples of its own step, and the integer products are exact.
//
//   element  speed on x86     residual of a row, over its norm  use
//   int16    twice float32's  10⁻⁵·√d                           searching
//   int8     four times       10⁻³·√d                           bounds
//
// The residuals of two rows are nearly orthogonal to their difference, so the typical error of a
// distance is √d times smaller. With int16, steps are powers of two: values then do not depend on
// fused multiply-add, and equal rows are at distance 0.
#pragma once

#include "core/simd.h"
#include "metrics/transform.h"

namespace exemplars {

enum class PairQuantity { kInnerProduct, kSquaredDistance, kDistance };

// For a metric that supportsQuantization().
inline PairQuantity getWorkingDistance(Metric metric) {
  return metric->isSquared ? PairQuantity::kSquaredDistance : PairQuantity::kDistance;
}

// In more dimensions, rounding alone would take most of the range of an int8 row's norm.
inline constexpr Index kMaxQuantizedDimensions = 1 << 16;

inline bool supportsQuantization(const MetricTransform& transform) {
  const Metric metric = transform.metric;
  return metric->supportsInnerProducts && metric->supportsFloatTiles &&
         (metric->isSquared || metric->isNorm) && transform.dimensions <= kMaxQuantizedDimensions;
}

// A block of the symmetric matrix, with firstRow ≤ firstColumn. One on the diagonal is complete.
// Values are finite. Rows are padded to a whole vector, with finite values of no meaning.
struct PairTile {
  static constexpr Index kSize = 96;

  Index firstRow, rowCount, firstColumn, columnCount;
  const float* values;
  bool isSymmetric = true;

  bool isDiagonal() const { return isSymmetric && firstRow == firstColumn; }
  const float* row(Index index) const { return values + index * kSize; }
};

// The left operand of a product is stored by row, and the right one again in transposed strips.
enum class Operands { kLeft, kBoth };

template <class Element>
class QuantizedRows {
 public:
  // Writes rows [first, first + count) to `out`, `stride` apart. It is called in parallel.
  using Loader = FunctionRef<void(Index first, Index count, float* out, Index stride)>;

  // The points of `rows` minus transform.centre, in one pass. Inner products are those of the
  // centred points. It keeps 2·sizeof(Element) bytes for each coordinate, and does not borrow.
  QuantizedRows(Context& context, const MetricTransform& transform, const Points& rows,
                Operands operands = Operands::kBoth);
  // Any rows with norms below 10¹⁵.
  QuantizedRows(Context& context, Index rowCount, Index dimensions, Loader load) : size_(rowCount) {
    quantize(context, dimensions, load, Operands::kBoth);
  }
  // The rows of `all` at `indices`.
  QuantizedRows(Context& context, const QuantizedRows& all, std::span<const Index> indices,
                Operands operands);

  // The columns of a tile that are computed together. A product needs a temporary register, so
  // 6 × 2 accumulators fill AVX2's 16.
  static constexpr Index kStripWidth = (Simd<float>::kLanes == 16 ? 3 : 2) * Simd<float>::kLanes;

  Index size() const { return size_; }

  // Rescales each row to its norm before quantization. An error in the norm shifts all of a row's
  // distances alike, so it does not average out in their sum. The residuals grow slightly.
  void restoreNorms();

  // Visits the tiles of the upper triangle in parallel, in no fixed order.
  void forEachTile(Context& context, PairQuantity quantity,
                   FunctionRef<void(const PairTile&)> visit) const;
  // Visits all tiles of these rows against `columns`, in parallel. None of them is diagonal.
  void forEachTile(Context& context, PairQuantity quantity, const QuantizedRows& columns,
                   FunctionRef<void(const PairTile&)> visit) const;
  // Fills `out` with the values of one tile, for a caller that schedules the tiles itself. It
  // writes whole strips, and `tile.firstColumn` is the start of one.
  void computeTile(Context& context, PairQuantity quantity, const QuantizedRows& columns,
                   const PairTile& tile, float* out, Index stride = PairTile::kSize) const;
  // Sets out[i·stride + j] for all i and j below size().
  void fillMatrix(Context& context, PairQuantity quantity, float* out, Index stride) const;
  Matrix<float> computeMatrix(Context& context, PairQuantity quantity) const;

  // sum += factor·row, as quantized.
  void addRow(Index row, float factor, std::span<float> sum) const;

  // Of each row before quantization, with a relative error below (d + 16)·2⁻²⁴.
  const Array<double>& squaredNorms() const { return squaredNorms_; }
  // Upper bounds on the distance from each row to its quantized form.
  const Array<double>& residuals() const { return residuals_; }
  // kDistance, or the root of kSquaredDistance, is within errors[i] + errors[j] of the true one.
  Array<double> computeDistanceErrors() const;
  // Whether the error is small beside distances of this size. It is not within a tight cluster that
  // is far from the centre.
  bool resolves(PairQuantity quantity, double distance) const;

 private:
  void allocate(Context& context, Operands operands);
  void quantize(Context& context, Index dimensions, Loader load, Operands operands);
  void transposeStrip(Index first);
  void quantizeRow(Index row, float* values);

  Index size_;
  Index depth_ = 0;                   // Words in a row.
  Matrix<std::uint32_t> words_;       // Row-major: the left operand.
  Array<std::uint32_t> strips_;       // Transposed in strips: the right operand.
  Array<std::uint32_t> biasOffsets_;  // For int8: what cancels the bias of the right operand.
  Array<float> steps_, quantizedSquares_;
  Array<double> squaredNorms_, residuals_;
};

}  // namespace exemplars
