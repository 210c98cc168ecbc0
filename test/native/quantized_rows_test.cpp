// Values from quantized rows are within their stated error of float64 brute force.
#include "metrics/quantized_rows.h"

#include "core/random.h"
#include "metrics/chunk.h"
#include "unit_test.h"

namespace exemplars {
namespace {

// kAxes has the largest coordinates for its norms, and kSigns the largest sums.
enum class Shape { kUniform, kFarOffset, kHeavyTails, kAxes, kSigns, kTinyRows, kCount };

// The last row duplicates the first.
Matrix<double> createRows(Shape shape, Index rowCount, Index dimensions) {
  Random random(static_cast<int>(shape), dimensions);
  Matrix<double> rows(rowCount, dimensions);
  for (Index i = 0; i < rowCount; ++i) {
    for (Index j = 0; j < dimensions; ++j) {
      const double u = random.uniform() - 0.5, sign = i % 2 ? 1 : -1;
      const double byShape[] = {u,
                                1e6 + u,
                                std::tan(3.14 * u),
                                sign * (i % dimensions == j),
                                sign,
                                i == 1 || i == 2 ? (i - 1.5) : 1e-25 * u};
      rows(i, j) = byShape[static_cast<int>(shape)];
    }
  }
  rows.row(rowCount - 1) = rows.row(0).eval();
  return rows;
}

template <class Element, class Input>
void expectWithinErrors(const char* metric, Shape shape, Index rowCount, Index dimensions,
                        double maxRelativeError) {
  test::SerialContext context;
  const Matrix<Input> values = createRows(shape, rowCount, dimensions).cast<Input>();
  const Points rows = Points::of(values);
  const auto transform = MetricTransform::fit(context, MemoryDataset(rows), *Metric::find(metric));
  EXPECT(supportsQuantization(transform));
  const Matrix<double> points =
      toPoints(transform, rows).rowwise() - transform.centre.matrix().transpose();

  const QuantizedRows<Element> quantized(context, transform, rows);
  const Matrix<float> distances =
      quantized.computeMatrix(context, getWorkingDistance(transform.metric));
  const Matrix<float> products = quantized.computeMatrix(context, PairQuantity::kInnerProduct);
  const Array<double> errors = quantized.computeDistanceErrors(),
                      &residuals = quantized.residuals();
  const Array<double> norms = points.rowwise().norm();
  EXPECT(distances == distances.transpose());
  if (sizeof(Element) == 2) EXPECT(distances(0, rowCount - 1) == 0);
  for (Index i = 0; i < rowCount; ++i) {
    EXPECT(distances(i, i) == 0);
    EXPECT(errors[i] <= maxRelativeError * norms[i] + 1e-14);
    for (Index j = 0; j <= i; ++j) {
      const double actual =
          transform.metric->isSquared ? std::sqrt(distances(i, j)) : distances(i, j);
      const double roundingError = 1e-15;  // Of `points`.
      EXPECT(std::abs(actual - (points.row(i) - points.row(j)).norm()) <=
             errors[i] + errors[j] + roundingError);
      const double productError =
          (1 + 1e-6) * (norms[i] + residuals[i]) * (norms[j] + residuals[j]) - norms[i] * norms[j];
      EXPECT(std::abs(products(i, j) - points.row(i).dot(points.row(j))) <=
             productError + roundingError);
    }
  }
}

}  // namespace

TEST(quantizedPairsAreWithinTheirErrorBounds) {
  const std::pair<Index, Index> sizes[] = {{1, 40}, {7, 1}, {50, 387}, {101, 33}, {200, 9}};
  for (const auto& [rowCount, dimensions] : sizes) {
    for (int shape = 0; shape < static_cast<int>(Shape::kCount); ++shape) {
      for (const char* metric : {"euclidean", "cosine"}) {
        expectWithinErrors<std::int16_t, double>(metric, Shape{shape}, rowCount, dimensions,
                                                 0.0015);
        expectWithinErrors<std::int16_t, float>(metric, Shape{shape}, rowCount, dimensions, 0.0015);
        expectWithinErrors<std::int8_t, double>(metric, Shape{shape}, rowCount, dimensions, 0.1);
        expectWithinErrors<std::int8_t, float>(metric, Shape{shape}, rowCount, dimensions, 0.1);
      }
    }
  }
}

TEST(quantizedRowsDoNotResolveTightClustersFarFromTheCentre) {
  test::SerialContext context;
  const QuantizedRows<std::int16_t> quantized(
      context, 1, 64, [](Index, Index, float* out, Index) { std::fill_n(out, 64, 0.125F); });
  EXPECT(quantized.resolves(PairQuantity::kDistance, 0.1));
  EXPECT(!quantized.resolves(PairQuantity::kDistance, 0.001));
  EXPECT(quantized.resolves(PairQuantity::kSquaredDistance, 0.001));
}

}  // namespace exemplars
