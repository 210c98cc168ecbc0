#include "algorithms/medoid/gram.h"

#include <numeric>

#include "core/transpose.h"
#include "metrics/quantized_rows.h"

namespace exemplars {

double addOuterProducts(Context& context, const Matrix<float>& rows, Index count,
                        Matrix<float>& gram) {
  const QuantizedRows<std::int8_t> columns(
      context, gram.rows(), count, [&](Index first, Index width, float* out, Index stride) {
        copyTransposed(&rows(0, first), rows.cols(), count, width, out, stride);
      });
  columns.forEachTile(context, PairQuantity::kInnerProduct, [&](const PairTile& tile) {
    for (Index i = 0; i < tile.rowCount; ++i) {
      float* __restrict sums = &gram(tile.firstRow + i, tile.firstColumn);
      for (Index j = 0; j < tile.columnCount; ++j) sums[j] += tile.row(i)[j];
    }
  });
  return columns.residuals().square().sum();
}

// (Σ λ⁴)^¼, the root of the Frobenius norm of M². For embeddings it is within a tenth of the
// greatest eigenvalue, and the Frobenius norm of M is twice that.
double boundEigenvalues(Context& context, const Matrix<float>& gram) {
  const Index size = gram.rows(), blockCount = ceilDiv(size, PairTile::kSize);
  const QuantizedRows<std::int16_t> rows(
      context, size, size, [&](Index first, Index count, float* out, Index stride) {
        copyTransposed(&gram(0, first), gram.cols(), first + count, count, out, stride);
        for (Index row = first; row < first + count; ++row, out += stride)
          std::copy_n(&gram(row, row), size - row, out + row);
      });
  Matrix<double> squares = Matrix<double>::Zero(blockCount, blockCount);
  rows.forEachTile(context, PairQuantity::kInnerProduct, [&](const PairTile& tile) {
    double columnSums[PairTile::kSize] = {};
    for (Index i = 0; i < tile.rowCount; ++i) {
      for (Index j = 0; j < tile.columnCount; ++j)
        columnSums[j] += double{tile.row(i)[j]} * tile.row(i)[j];
    }
    squares(tile.firstRow / PairTile::kSize, tile.firstColumn / PairTile::kSize) =
        (tile.isDiagonal() ? 1 : 2) * std::accumulate(columnSums, std::end(columnSums), 0.0);
  });
  return (1 + 1e-6) * std::pow(squares.sum(), 0.25) + rows.residuals().matrix().norm();
}

Array<float> computeQuadraticForms(Context& context, const Matrix<float>& rows, Index count,
                                   const Matrix<float>& triangle) {
  using V = Simd<float>;
  const Index stride = rows.cols();
  Matrix<float> lanes = Matrix<float>::Zero(count, V::kLanes);
  for (Index first = 0; first < triangle.rows(); first += kKernelWidth<float>) {
    context.throwIfCancelled();
    const Index height = std::min(first + kKernelWidth<float>, triangle.rows());
    const Index width = roundUp(height - first, V::kLanes);
    foldTile<MultiplyAdd>(
        Strided<float>{rows.data(), stride}, count, triangle.data() + first, stride, width, height,
        [u = rows.data() + first, output = lanes.data(), stride](Index i, Index j, V total) {
          float* sum = output + i * V::kLanes;
          mulAdd(total, V::load(u + i * stride + j), V::load(sum)).store(sum);
        });
  }
  return lanes.rowwise().sum();
}

}  // namespace exemplars
