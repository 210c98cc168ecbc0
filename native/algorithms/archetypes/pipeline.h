// The stages of a call: the choice of k, the outliers, the fit, its profile and its stability.
#pragma once

#include "algorithms/archetypes/k_choice.h"
#include "algorithms/archetypes/profile.h"
#include "algorithms/archetypes/stability.h"

namespace exemplars::archetypes {

struct Analysis {
  KChoice choice;
  std::vector<Index> outliers;  // Every other part gives these rows weight 0, except the next two.
  std::vector<double> outlierRss;  // For each k, in the fitted units.
  double sumOfSquares = 0;         // Of all rows about their mean, in the fitted units.
  Model model;
  Profile profile;
  Stability stability;  // Empty without refits.
};

// A robust fit needs `data` in memory.
Analysis analyze(Context& context, const Dataset& data, const FitOptions& options);

}  // namespace exemplars::archetypes
