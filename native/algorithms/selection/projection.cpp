#include "algorithms/selection/projection.h"

#include "core/kernel.h"
#include "metrics/panel.h"

namespace exemplars::selection {
namespace {

// Of orthogonal iteration. Any orthonormal basis is valid, so convergence affects only the speed.
constexpr int kIterationCount = 3;
constexpr Index kProjectedRowsPerTask = 48;
// A vector that orthogonalization shortens to this share depends linearly on the earlier ones.
constexpr double kMinNormRatio = 1e-6;

// out = left·right
void multiply(Strided<float> left, Index rowCount, const Matrix<float>& right, float* out,
              Index stride) {
  foldTile<MultiplyAdd>(left, rowCount, right.data(), right.cols(), right.cols(), right.rows(),
                        [=](Index row, Index column, Simd<float> total) {
                          total.store(out + row * stride + column);
                        });
}

Matrix<float> multiplyInParallel(Context& context, Strided<float> left, Index rowCount,
                                 const Matrix<float>& right) {
  Matrix<float> product(rowCount, right.cols());
  context.parallelForRanges(rowCount, kProjectedRowsPerTask, [&](Index first, Index count) {
    multiply({left.data + first * left.rowStride, left.rowStride, left.depthStride}, count, right,
             &product(first, 0), right.cols());
  });
  return product;
}

// Gram–Schmidt on the columns. The second pass removes the rounding errors of the first.
Matrix<float> orthonormalize(Context& context, const Matrix<float>& columns) {
  Matrix<double> vectors = columns.transpose().cast<double>();
  for (Index index = 0; index < vectors.rows(); ++index) {
    context.throwIfCancelled();
    auto vector = vectors.row(index);
    const double minNorm = kMinNormRatio * vector.norm();
    for (int pass = 0; pass < 2; ++pass) {
      for (Index earlier = 0; earlier < index; ++earlier) {
        vector -= vector.dot(vectors.row(earlier)) * vectors.row(earlier);
      }
    }
    const double norm = vector.norm();
    vector *= norm > minNorm ? 1 / norm : 0;
  }
  return vectors.transpose().cast<float>();
}

}  // namespace

Projection::Projection(Context& context, const MetricTransform& transform, const Points& sample,
                       Index width) {
  const Index dimensions = transform.dimensions;
  const Matrix<float> points = Sources<float>(transform, sample).points;
  Matrix<float> coordinates = Matrix<float>::Identity(sample.rows, width);
  for (int iteration = 0;; ++iteration) {
    basis_ = orthonormalize(context, multiplyInParallel(context, {points.data(), 1, dimensions},
                                                        dimensions, coordinates));
    if (iteration == kIterationCount) return;
    coordinates = multiplyInParallel(context, {points.data(), dimensions}, sample.rows, basis_);
  }
}

void Projection::apply(const MetricTransform& transform, const Points& rows, float* out,
                       Index stride, float* errors) const {
  const Matrix<float> points = Sources<float>(transform, rows).points;
  multiply({points.data(), points.cols()}, rows.rows, basis_, out, stride);
  // With the rounding of the point and of the basis, each coordinate is off by (d +
  // 4)·2⁻²⁴·|point|.
  const double relativeError = 1.01 * std::sqrt(width()) * (points.cols() + 4) * 0x1p-24;
  for (Index row = 0; row < rows.rows; ++row) {
    errors[row] = static_cast<float>(relativeError) * points.row(row).norm();
  }
}

}  // namespace exemplars::selection
