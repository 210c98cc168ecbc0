// Passes that find the few rows around each archetype, which a sample would miss.
#pragma once

#include "algorithms/archetypes/passes.h"
#include "algorithms/archetypes/working_set.h"

namespace exemplars::archetypes {

// The rows nearest a point z have the greatest product of (x, |x|²) with (2z, -1).
struct NearestRowsPass {
  using Result = Extremes;

  Standardizer scaler;
  ExtremeQuery query;  // In one more column than the rows have.
  EXEMPLARS_FIELDS(scaler, query)

  Extremes operator()(const Block& block) const;
};

// Each returns one list of up to `count` rows for each padded vector, best first, with weight 0.
using RowLists = std::vector<std::vector<Source>>;
RowLists findNearestRows(const Problem& problem, const Matrix<double>& targets, Index count);
RowLists findExtremeRows(const Problem& problem, const Matrix<double>& directions, Index count);

// Each archetype minus its projection on the hull of the others.
Matrix<double> computeOutwardDirections(Context& context, const Matrix<double>& archetypes,
                                        Index columns);

// A fit whose archetypes are the rows nearest to `targets`. With `isDistinct`, a row is used twice
// only if the set has no other.
Fit placeAtNearestRows(Context& context, const WorkingSet& set, const Matrix<double>& targets,
                       bool isDistinct = false);

}  // namespace exemplars::archetypes
