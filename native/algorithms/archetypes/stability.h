// How far the archetypes move when the rows are resampled (Efron's bootstrap).
#pragma once

#include "algorithms/archetypes/analysis.h"

namespace exemplars::archetypes {

struct Stability {
  // For each archetype, the median over the refits of the RMS shift of its columns, each in its
  // own standard deviations. Constant columns do not count.
  Array<double> displacements;
  Matrix<double> lower, upper;  // The central 95% of the refits, in the caller's units.
};

Stability computeStability(Context& context, const Dataset& data, const Model& model,
                           const FitOptions& options);

}  // namespace exemplars::archetypes
