// Rows of numbers and categories, any of which may be missing. Over the columns that two rows have,
//
//   distance = root(factor · Σ term / Σ weight),     term = min(scale · |a − b|, cap) ^ power
//
// That is Gower's distance (1971) with a factor of 1, and the Manhattan or Euclidean distance,
// scaled up to all columns, with weights of 1 and a factor of the number of columns.
#pragma once

#include "spaces/items/item_space.h"

namespace exemplars {

struct TableColumn {
  const double* values;  // One for each row. NaN is missing, and categories are integer codes.
  double weight, scale;
  bool isCategorical, hasMissing;
};

struct Table {
  std::vector<TableColumn> columns;  // Each has a positive weight.
  bool isEuclidean;
  double factor;
  double disjointDistance;                // Between two rows that have no column in common.
  std::optional<double> minCompleteness;  // Replaces the rule of findDefaultCandidates().

  bool hasMissing() const { return std::ranges::any_of(columns, &TableColumn::hasMissing); }
};

class TableSpace final : public ItemSpace {
 public:
  TableSpace(const Shape& shape, const Table& table)
      : ItemSpace(shape, !table.hasMissing()), table_(table) {}

  const Table& table() const { return table_; }

  std::unique_ptr<ItemPanel> createPanel(Context& context, ItemList items) const override;
  void computeDistances(Context& context, Index from, ItemList targets, double* out) const override;

 private:
  Table table_;
};

// The items of a space that is a table or a part of one.
struct TableRows {
  const TableSpace& space;
  std::vector<Index> items;

  static std::optional<TableRows> find(const Space& space);
};

// The rows of a table that may be chosen by default, in ascending order; empty if any item of the
// space may. A row's completeness is its share of the columns' weight. A candidate's is at least
// the weighted median and above half the maximum, or else is among the `minCount` highest.
std::vector<Index> findDefaultCandidates(Context& context, const Space& space, Index minCount = 1);

}  // namespace exemplars
