// Lower bounds on working distances, from integer inner products.
#pragma once

#include "algorithms/selection/neighbour_search.h"
#include "algorithms/selection/projection.h"
#include "core/simd.h"
#include "metrics/quantized_rows.h"

namespace exemplars::selection {

template <class Element>
class QuantizedPoints {
 public:
  QuantizedPoints(Context& context, const MetricTransform& transform, const Points& rows,
                  const std::optional<Projection>& projection = {})
      : isSquared_(transform.metric->isSquared),
        residuals_(Array<float>::Zero(roundUp(rows.rows, PairTile::kSize))),
        squareSlacks_(residuals_),
        rows_(quantize(context, transform, rows, projection)) {
    for (Index row = 0; row < rows.rows; ++row) {
      const double residual = rows_.residuals()[row] + residuals_[row] + kResidualSlack;
      const double norm = std::sqrt(rows_.squaredNorms()[row]) + residual;
      residuals_[row] = toUpperBound(residual);
      squareSlacks_[row] = toUpperBound(kSquareSlack * norm * norm);
    }
  }

  const QuantizedRows<Element>& rows() const { return rows_; }

  // Converts the estimated squared distances from point `source` of `sources` to `count` of these
  // points. Both arrays are padded to a whole vector, and may be the same.
  void computeBounds(const QuantizedPoints& sources, Index source, Index first, Index count,
                     const float* squares, float* bounds) const {
    using V = Simd<float>;
    const V zero = V::broadcast(0), residual = V::broadcast(sources.residuals_[source]);
    const V slack = V::broadcast(sources.squareSlacks_[source]);
    const float *residuals = &residuals_[first], *slacks = &squareSlacks_[first];
    const bool isSquared = isSquared_;
    for (Index j = 0; j < count; j += V::kLanes) {
      const V square = max(V::load(squares + j) - (slack + V::load(slacks + j)), zero);
      const V bound = max(sqrt(square) - (residual + V::load(residuals + j)), zero);
      (isSquared ? bound * bound : bound).store(bounds + j);
    }
  }

  // A pair of `tile` whose estimated squared distance is above this is not within `limit`.
  float getMaxSquare(const QuantizedPoints& sources, const PairTile& tile, float limit) const {
    const auto sumMaxima = [&](const Array<float>& ofRows, const Array<float>& ofColumns) {
      return ofRows.segment<PairTile::kSize>(tile.firstRow).maxCoeff() +
             ofColumns.segment<PairTile::kSize>(tile.firstColumn).maxCoeff();
    };
    const double reach = (isSquared_ ? std::sqrt(1.0 * limit) : limit) +
                         1.0 * sumMaxima(sources.residuals_, residuals_);
    return toUpperBound(reach * reach + sumMaxima(sources.squareSlacks_, squareSlacks_));
  }

 private:
  // Times |a|² + |b|², this covers the float32 rounding of |a − b|² and of a bound taken from it.
  static constexpr double kSquareSlack = 2e-6;
  // Covers the float64 rounding of unit vectors.
  static constexpr double kResidualSlack = 1e-15;

  // Sets residuals_ to the errors of the projection.
  QuantizedRows<Element> quantize(Context& context, const MetricTransform& transform,
                                  const Points& rows, const std::optional<Projection>& projection) {
    if (!projection) return {context, transform, rows};
    const auto load = [&](Index first, Index count, float* out, Index stride) {
      projection->apply(transform, rows.slice(first, count), out, stride, &residuals_[first]);
    };
    return {context, rows.rows, projection->width(), load};
  }

  bool isSquared_;
  Array<float> residuals_, squareSlacks_;  // Padded to whole tiles.
  QuantizedRows<Element> rows_;
};

}  // namespace exemplars::selection
