// The sum of distances from each value of a column to all others, by one sort.
#pragma once

#include <memory>

#include "algorithms/medoid/loops.h"
#include "core/radix_sort.h"

namespace exemplars {

// Kahan's sum: a naive one over millions of terms would drift by more than a tie.
class KahanSum {
 public:
  double add(double term) {
    const double corrected = term - compensation_, sum = sum_ + corrected;
    compensation_ = (sum - sum_) - corrected;
    return sum_ = sum;
  }

 private:
  double sum_ = 0, compensation_ = 0;
};

// Replaces one column's values by their contributions to the energies, times the total weight.
class ColumnSorter {
 public:
  ColumnSorter(Context& context, Index size)
      : context_(context), sorted_(new SortEntry[2 * size]), prefixSums_(size) {}

  // `weights` is null for weights of 1. With `isMismatch`, unequal values are at distance 1.
  void transformColumn(double* column, const double* weights, bool isMismatch) {
    const Index size = prefixSums_.size();
    weights_ = weights;
    isMismatch_ = isMismatch;
    forEachIndex(context_, size,
                 [&](Index row) { sorted_[row] = SortEntry::of(column[row], row); });
    radixSort(context_, {&sorted_[0], &sorted_[size]},
              {&sorted_[size], static_cast<std::size_t>(size)});
    scan([](Index i) { return i; }, [&](Index i, double sum) { prefixSums_[i] = sum; });
    scan([&](Index i) { return size - 1 - i; },
         [&](Index i, double sum) { column[sorted_[i].row] = prefixSums_[i] + sum; });
  }

 private:
  // Emits the weighted distance from each value to those before it. No term is negative, so there
  // is no cancellation.
  template <class Position, class Emit>
  void scan(const Position& getPosition, const Emit& emit) {
    KahanSum weights, distances;
    double cumulativeWeight = 0, sum = 0, previous = sorted_[getPosition(0)].value();
    forEachIndex(context_, prefixSums_.size(), [&](Index step) {
      const SortEntry& item = sorted_[getPosition(step)];
      const double value = item.value();
      if (value != previous)
        sum = isMismatch_ ? cumulativeWeight
                          : distances.add(cumulativeWeight * std::abs(value - previous));
      emit(getPosition(step), sum);
      cumulativeWeight = weights_ ? weights.add(weights_[item.row]) : cumulativeWeight + 1;
      previous = value;
    });
  }

  Context& context_;
  const double* weights_ = nullptr;
  bool isMismatch_ = false;
  std::unique_ptr<SortEntry[]> sorted_;  // The second half is the sort's scratch space.
  Array<double> prefixSums_;
};

}  // namespace exemplars
