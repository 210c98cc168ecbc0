// Counts the columns in which rows of zeros and ones differ from other rows, by popcount.
#pragma once

#include "metrics/transform.h"

namespace exemplars {

// Rows in the layout of DType::kBit, each padded with zeros to a whole number of 64-bit words.
struct BitRows {
  Matrix<std::uint64_t> ones;       // The columns that hold 1.
  Matrix<std::uint64_t> nonBinary;  // Those that hold neither 0 nor 1. Empty if there are none.

  explicit BitRows(const Points& rows);
};

// For each row of `bits`, which is of DType::kBit, the number of columns that differ from `point`.
void countMismatches(const Points& bits, const double* point, double* out);

}  // namespace exemplars
