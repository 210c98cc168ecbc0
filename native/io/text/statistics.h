// Per-column statistics of a file's rows, accumulated block by block while the file is read.
#pragma once

#include <span>

#include "core/types.h"

namespace exemplars {

// lib/io/table/statistics.ts lists these in the same order.
enum Statistic {
  kFirst,
  kLast,
  kSum,           // Of (value - first), which avoids catastrophic cancellation in the variance.
  kSumOfSquares,  // Of the same differences.
  kMin,
  kSecondMin,  // The least value above kMin; infinity if the column is constant.
  kMinCount,
  kMax,
  kSecondMax,
  kMaxCount,
  kMaxFraction,  // Of value - floor(value): 0 for a column of integers.
  kMinStep,      // Of value - previous value: positive for an increasing column.
  kStatisticCount,
};

// The unused entries after each statistic's columns, which let a whole vector be stored.
inline constexpr Index kStatisticPadding = 8;

// Adds the row-major `values`, at least one row of `width` finite numbers, to `state`, which holds
// `width` + kStatisticPadding entries for each Statistic. With `isFirstBlock`, `state` is
// initialized first.
template <class T>
void accumulateStatistics(std::span<const T> values, Index width, bool isFirstBlock,
                          std::span<double> state);

}  // namespace exemplars
