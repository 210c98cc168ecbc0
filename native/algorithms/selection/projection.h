// An orthogonal projection never lengthens a distance, and one onto the principal components of the
// points shortens it the least.
#pragma once

#include "metrics/transform.h"

namespace exemplars::selection {

class Projection {
 public:
  static constexpr Index kWidthMultiple = 32;

  // Approximates the `width` leading components of `sample`, a multiple of kWidthMultiple.
  Projection(Context& context, const MetricTransform& transform, const Points& sample, Index width);

  Index width() const { return basis_.cols(); }
  // Keeps only the leading components.
  Projection truncate(Index width) const { return Projection(basis_.leftCols(width)); }

  // Writes the projection of each row's centred point, `stride` apart. The distance between two
  // results exceeds that between their points by at most the sum of their `errors`.
  void apply(const MetricTransform& transform, const Points& rows, float* out, Index stride,
             float* errors) const;

 private:
  explicit Projection(Matrix<float> basis) : basis_(std::move(basis)) {}

  Matrix<float> basis_;  // Its columns are orthonormal or zero.
};

}  // namespace exemplars::selection
