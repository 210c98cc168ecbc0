// A sample's columns, split into numbers and categories, each of which has its own kind of noise.
#pragma once

#include "core/context.h"
#include "core/points.h"
#include "core/random.h"

namespace exemplars::structure {

using Column = std::vector<double>;

struct MixedSample {
  // A column with few distinct values is spread uniformly over one step, which closes the gaps
  // that rounding made.
  Sample numbers;
  std::vector<bool> isDiscrete;  // For each column of `numbers`.
  // Codes. A numeric column with two values is a category too, and adjacent ones that exclude each
  // other are the indicators of one category.
  std::vector<Column> categories;
};

// `isCategorical` has one entry for each column. NaN is a missing cell, and is imputed.
MixedSample splitColumns(Context& context, const Sample& rows,
                         const std::vector<bool>& isCategorical, Random& random);

// Scales each column to a standard deviation of 1 and returns true, if they differ much.
bool equalizeDeviations(Matrix<double>& rows);

}  // namespace exemplars::structure
