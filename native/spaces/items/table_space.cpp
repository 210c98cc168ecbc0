#include "spaces/items/table_space.h"

#include <cmath>
#include <functional>
#include <map>

#include "spaces/items/item_subspace.h"
#include "spaces/tiles.h"

namespace exemplars {
namespace {

// Keeps sums of squares finite for new rows that are far outside the fitted range.
constexpr double kMaxNumericTerm = 1e150;
// Sums of different column weights that should be equal may differ by this through rounding.
constexpr double kCompletenessSlack = 1e-12;
constexpr Index kCompletenessPollRows = 1 << 12;

template <bool kIsEuclidean, bool kHasMissing>
void addColumnTerms(const TableColumn& column, double value, const double* values, Index count,
                    double* sums, double* weights) {
  const double weight = column.weight, scale = column.scale;
  const double cap = column.isCategorical ? weight : kMaxNumericTerm;
#pragma omp simd
  for (Index i = 0; i < count; ++i) {
    const double gap = scale * std::abs(values[i] - value);
    double term = gap < cap ? gap : cap;
    if constexpr (kHasMissing) {
      const bool isPresent = !std::isnan(gap);
      term = isPresent ? term : 0;
      weights[i] += isPresent ? weight : 0;
    }
    sums[i] += kIsEuclidean ? term * term : term;
  }
}

// The distances from row `from` to at most kMaxPanelSize `items`. getValues(c) points to their
// values in column c. Every route ends here, so a pair always has the same rounding.
template <class GetValues>
void computeTableDistances(const Table& table, Index from, ItemList items,
                           const GetValues& getValues, double* out) {
  const Index count = std::ssize(items);
  double weights[kMaxPanelSize], sharedWeight = 0;
  std::fill_n(out, count, 0.0);
  std::fill_n(weights, count, 0.0);
  for (Index c = 0; c < std::ssize(table.columns); ++c) {
    const TableColumn& column = table.columns[c];
    const double value = column.values[from];
    if (std::isnan(value)) continue;
    if (!column.hasMissing) sharedWeight += column.weight;
    const auto addTerms =
        table.isEuclidean
            ? (column.hasMissing ? addColumnTerms<true, true> : addColumnTerms<true, false>)
            : (column.hasMissing ? addColumnTerms<false, true> : addColumnTerms<false, false>);
    addTerms(column, value, getValues(c), count, out, weights);
  }
  const double factor = table.factor;
#pragma omp simd
  for (Index i = 0; i < count; ++i) out[i] = factor * out[i] / (sharedWeight + weights[i]);
  if (table.isEuclidean) {
#pragma omp simd
    for (Index i = 0; i < count; ++i) out[i] = std::sqrt(out[i]);
  }
  if (sharedWeight > 0) return;
  for (Index i = 0; i < count; ++i) {
    if (weights[i] == 0) out[i] = items[i] == from ? 0 : table.disjointDistance;
  }
}

void gatherColumn(const TableColumn& column, ItemList items, double* out) {
  for (const Index item : items) *out++ = column.values[item];
}

class TablePanel final : public ItemPanel {
 public:
  TablePanel(const Table& table, ItemList items)
      : table_(table),
        items_(items.begin(), items.end()),
        values_(items.size() * table.columns.size()) {
    for (std::size_t c = 0; c < table.columns.size(); ++c)
      gatherColumn(table.columns[c], items, &values_[c * items.size()]);
  }

  void computeDistances(Context& context, ItemList others, double* out) const override {
    const auto getValues = [&](Index c) { return &values_[c * items_.size()]; };
    for (const Index other : others) {
      context.throwIfCancelled();
      computeTableDistances(table_, other, items_, getValues, out);
      out += items_.size();
    }
  }

 private:
  const Table& table_;
  std::vector<Index> items_;
  std::vector<double> values_;  // Column by column.
};

// The rows that have one value of completeness.
struct CompletenessLevel {
  Index rowCount = 0;
  double weight = 0;
};
using CompletenessLevels = std::map<double, CompletenessLevel, std::greater<>>;

// The highest completeness at which the sum of getAmount(level), from the top, reaches `target`.
template <class GetAmount>
double findCompletenessQuantile(const CompletenessLevels& levels, double target,
                                const GetAmount& getAmount) {
  for (const auto& [completeness, level] : levels) {
    target -= static_cast<double>(std::invoke(getAmount, level));
    if (target <= 0) return completeness;
  }
  return 0;
}

}  // namespace

std::unique_ptr<ItemPanel> TableSpace::createPanel(Context&, ItemList items) const {
  return std::make_unique<TablePanel>(table_, items);
}

void TableSpace::computeDistances(Context& context, Index from, ItemList targets,
                                  double* out) const {
  double gathered[kMaxPanelSize];
  for (Index first = 0; first < std::ssize(targets); first += kMaxPanelSize) {
    context.throwIfCancelled();
    const ItemList items =
        targets.subspan(first, std::min(kMaxPanelSize, std::ssize(targets) - first));
    Index deviations = 0;
    for (Index i = 0; i < std::ssize(items); ++i) deviations |= items[i] - items[0] - i;
    const auto getValues = [&](Index c) -> const double* {
      if (deviations == 0) return table_.columns[c].values + items[0];
      gatherColumn(table_.columns[c], items, gathered);
      return gathered;
    };
    computeTableDistances(table_, from, items, getValues, out + first);
  }
}

std::optional<TableRows> TableRows::find(const Space& space) {
  if (const auto* table = dynamic_cast<const TableSpace*>(&space))
    return TableRows{*table, tiles::createIndexRange(space.size())};
  const auto* subspace = dynamic_cast<const ItemSubspace*>(&space);
  const auto* table = subspace ? dynamic_cast<const TableSpace*>(&subspace->parent()) : nullptr;
  if (!table) return std::nullopt;
  return TableRows{*table, {subspace->members().begin(), subspace->members().end()}};
}

std::vector<Index> findDefaultCandidates(Context& context, const Space& space, Index minCount) {
  const std::optional<TableRows> rows = TableRows::find(space);
  if (!rows || !rows->space.table().hasMissing()) return {};
  const Table& table = rows->space.table();
  const std::vector<Index>& items = rows->items;
  const Index size = std::ssize(items);
  double columnWeight = 0, rowWeight = 0;
  for (const TableColumn& column : table.columns) columnWeight += column.weight;
  std::vector<double> completeness(size);
  CompletenessLevels levels;
  for (Index i = 0; i < size; ++i) {
    if (i % kCompletenessPollRows == 0) context.throwIfCancelled();
    for (const TableColumn& column : table.columns)
      completeness[i] += std::isnan(column.values[items[i]]) ? 0 : column.weight;
    completeness[i] /= columnWeight;
    CompletenessLevel& level = levels[completeness[i]];
    ++level.rowCount;
    level.weight += rows->space.getWeight(items[i]);
    rowWeight += rows->space.getWeight(items[i]);
  }
  const double median = findCompletenessQuantile(levels, rowWeight / 2, &CompletenessLevel::weight);
  const double aboveHalf = levels.begin()->first / 2 + 2 * kCompletenessSlack;
  const double threshold = std::min(table.minCompleteness.value_or(std::max(median, aboveHalf)),
                                    findCompletenessQuantile(levels, static_cast<double>(minCount),
                                                             &CompletenessLevel::rowCount));
  std::vector<Index> positions;
  for (Index i = 0; i < size; ++i) {
    if (completeness[i] >= threshold - kCompletenessSlack) positions.push_back(i);
  }
  if (std::ssize(positions) == size) return {};
  return positions;
}

}  // namespace exemplars
