// Expresses new rows as mixtures of a model's archetypes.
#pragma once

#include "algorithms/archetypes/hull.h"
#include "core/standardizer.h"

namespace exemplars::archetypes {

inline double estimateProjectionSeconds(double rows, Index k, Index columns) {
  return rows * (2e-8 * k + 1e-10 * k * columns);
}

class Transformer {
 public:
  // `archetypes` are in the caller's units, and `deviation` holds each column's divisor.
  Transformer(Context& context, const Matrix<double>& archetypes, const Array<double>& deviation);

  // Writes k shares and one squared distance for each row.
  void apply(Context& context, const Points& points, double* mixtures, double* residuals) const;

  Index size() const { return hull_.size(); }
  Index columns() const { return scaler_.columns; }
  std::int64_t bytes() const { return 8 * (2 * hull_.vertices.size() + hull_.gram.size()); }

 private:
  Standardizer scaler_;
  Hull hull_;
  double gramResolution_;
};

}  // namespace exemplars::archetypes
