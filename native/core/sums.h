#pragma once

#include "core/types.h"

namespace exemplars {

// Σ weight·value, with weights of 1 if null. Use it on memory that Eigen did not allocate, where
// Eigen's sum() rounds differently for each alignment of the address. Its error grows as
// log(count).
double computeSum(const double* values, Index count, const double* weights = nullptr);

}  // namespace exemplars
