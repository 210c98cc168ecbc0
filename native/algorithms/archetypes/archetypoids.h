// Archetypoid analysis (Vinué, Epifanio and Alemany, 2015): each archetype is one row. As in their
// algorithm, the rows nearest the archetypes are the start, and swaps improve it.
#pragma once

#include "algorithms/archetypes/analysis.h"

namespace exemplars::archetypes {

// Starts from the rows nearest `targets`, which are scaled, and keeps their order. The search
// beyond the first local optimum grows with `effort`, and 0 omits it.
Solution solveArchetypoids(const Problem& problem, const Matrix<double>& targets, Index effort,
                           const FitOptions& options);

}  // namespace exemplars::archetypes
