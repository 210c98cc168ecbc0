// Centres rows, optionally divides each column by its standard deviation, and scales the result to
// a mean squared norm of 1. Tolerances are then independent of the data's unit, and a residual sum
// of squares, with weights divided by their total, is the fraction of variance unexplained.
#pragma once

#include "core/dataset.h"
#include "core/error.h"
#include "core/linear_algebra.h"

namespace exemplars {

struct Standardizer {
  Index columns = 0;
  Array<double> centre, factor;  // Padded. A row x maps to (x - centre)·factor.
  Array<double> deviation;       // Each column's divisor: 1 unless it is standardized.
  double variance = 0;           // The mean squared norm before scaling. 0 if all rows are equal.
  double weight = 1;             // The total weight of the rows.
  EXEMPLARS_FIELDS(columns, centre, factor, deviation, variance, weight)

  Standardizer() = default;
  Standardizer(const Array<double>& mean, Array<double> deviation, double variance, double weight);

  // Runs the summary pass, which also rejects invalid values and weights.
  static Standardizer fit(Context& context, const Dataset& data, bool standardize);

  Index stride() const { return centre.size(); }

  // Multiplying a squared norm by this inverts the scaling.
  double getSquaredUnit() const { return variance > 0 ? variance : 1; }

  // Writes `stride()` values for each row.
  void transform(const Points& rows, double* out) const;
  Matrix<double> transform(Context& context, const Points& rows) const;

  // Calls body(first, count, tile) for the transformed rows, kTileRows at a time.
  template <class Body>
  void forEachTile(Context& context, const Points& rows, const Body& body) const {
    using linear_algebra::kTileRows;
    Matrix<double> tile(std::min(kTileRows, rows.rows), stride());
    for (Index first = 0; first < rows.rows; first += kTileRows) {
      context.throwIfCancelled();
      const Index count = std::min(kTileRows, rows.rows - first);
      transform(rows.slice(first, count), tile.data());
      body(first, count, tile.data());
    }
  }
};

}  // namespace exemplars
