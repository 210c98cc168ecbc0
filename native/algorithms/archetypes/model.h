// Converts solutions to a model: one k, a stable order, and the caller's units.
#pragma once

#include "algorithms/archetypes/descent.h"
#include "core/diagnostics.h"

namespace exemplars::archetypes {

struct Model {
  Standardizer scaler;
  Matrix<double> archetypes;  // In the caller's units.
  Solution solution;          // Archetypes by descending share, and sources by descending weight.
  std::vector<double> curve;  // The RSS for each k, as a fraction of the variance.
  std::vector<Fit> fits;      // For each k, in the units of the solver.
  Diagnostics diagnostics;
};

// Takes one solution for each k of a range, and selects that of `k`.
Model createModel(Context& context, const Dataset& data, const Standardizer& scaler,
                  std::vector<Solution> solutions, Index k, bool preservesOrder);

}  // namespace exemplars::archetypes
