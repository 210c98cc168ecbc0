// The first pass of every call on points: it rejects bad values and weights, and measures the rest.
#pragma once

#include "core/dataset.h"

namespace exemplars {

// Limits that keep every weighted sum finite.
inline constexpr double kMaxValue = 1e200;
inline constexpr double kMaxWeight = 1e90;

struct Summary {
  double weight = 0;  // Of all rows together.
  // For each column. The weighted mean is mean + meanResidue, to twice the usual precision.
  Array<double> mean, meanResidue;
  Array<double> variance;  // Weighted, over the total weight. Infinite beyond spreads of 1e152.
  Array<double> minima, maxima;

  // The power of two that brings the widest column's range to between 1/2 and 1. Multiplying by it
  // is exact, and keeps squares from overflowing or underflowing.
  double getUnitScale() const;

  void merge(const Summary& later);
  EXEMPLARS_FIELDS(weight, mean, meanResidue, variance, minima, maxima)
};

struct SummaryPass {
  using Result = Summary;
  Summary operator()(const Block& block) const;
  EXEMPLARS_FIELDS()
};

Summary summarize(Context& context, const Dataset& data);

// The checks on their own, for calls that need no summary. Each throws an Error that names the
// row and column; `first` is the index of the first row given.
void validateValues(const Points& points, Index first);
double sumValidatedWeights(const double* weights, Index count, Index first = 0);
void validateTotalWeight(double total);

inline double computeTotalWeight(const double* weights, Index count) {
  const double total = sumValidatedWeights(weights, count);
  validateTotalWeight(total);
  return total;
}

}  // namespace exemplars
