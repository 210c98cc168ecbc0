#pragma once

#include "core/context.h"

namespace exemplars::archetypes {

// For each row of `from`, the row of `to` that it is paired with, so that the sum of squared
// distances is least. Both have the same shape. Takes O(k³) time.
std::vector<Index> matchRows(Context& context, const Matrix<double>& from,
                             const Matrix<double>& to);

}  // namespace exemplars::archetypes
