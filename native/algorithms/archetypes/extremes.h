// The linear maximization oracle of the B step: finds the rows that lie further than an archetype
// along a direction, and so would move it in that direction.
#pragma once

#include "core/linear_algebra.h"

namespace exemplars::archetypes {

using namespace linear_algebra;

struct ExtremeQuery {
  PackedVectors directions;  // One for each archetype.
  Array<double> thresholds;  // Padded: the product that a row must exceed.
  Index capacity = 0;        // The maximum number of rows for one direction.
  EXEMPLARS_FIELDS(directions, thresholds, capacity)

  ExtremeQuery() = default;
  ExtremeQuery(const Matrix<double>& archetypes, const Matrix<double>& directions, Index columns,
               Index capacity);
};

class Extremes {
 public:
  struct Row {
    double product;
    Index index;
    EXEMPLARS_FIELDS(product, index)
  };

  Extremes() = default;
  explicit Extremes(const ExtremeQuery& query);

  // Scans a tile of padded rows that starts at row `first`. Skips rows of weight 0.
  void scan(const ExtremeQuery& query, const double* tile, Index count, Index first,
            const double* weights);

  void merge(const Extremes& later);

  // For each direction, furthest first.
  const std::vector<std::vector<Row>>& rows() const { return rows_; }

 private:
  void offer(Index direction, Row row);

  Index capacity_ = 0;
  Array<double> thresholds_;
  std::vector<std::vector<Row>> rows_;

 public:
  EXEMPLARS_FIELDS(capacity_, thresholds_, rows_)
};

}  // namespace exemplars::archetypes
