// Where each archetype lies among the rows.
#pragma once

#include "algorithms/archetypes/analysis.h"

namespace exemplars::archetypes {

// An outlying row that accounts for most of an archetype's distance from the other archetypes.
struct DominantRow {
  Index archetype;
  Source source;
};

struct Profile {
  // For each archetype and column, the weight of the rows below it, with ties as half, in percent.
  // It is estimated from a sample if there are many rows.
  Matrix<double> percentiles;
  std::vector<DominantRow> dominantRows;
};

Profile computeProfile(Context& context, const Dataset& data, const Model& model,
                       const FitOptions& options);

}  // namespace exemplars::archetypes
