#include "algorithms/medoid/table_search.h"

#include <cmath>
#include <map>

#include "algorithms/medoid/column_sorter.h"
#include "algorithms/medoid/medoid.h"
#include "core/sums.h"
#include "spaces/items/table_space.h"
#include "spaces/tiles.h"

namespace exemplars {
namespace {

// Sorting the columns costs about as much as this many distance rows.
constexpr Index kMinSortedCandidates = 96;

// Exact energies without pairs. All candidates that have the same columns give row j the same
// divisor W(j), the weight of the columns in common. So their sums of distances split by column:
//
//   Σ_j w(j)·dist(i, j) = Σ_c Σ_j (factor · w(j) / W(j)) · term_c(i, j)
class ColumnSumSearch {
 public:
  ColumnSumSearch(Context& context, const TableSpace& space, ItemList items)
      : context_(context), space_(space), items_(items), size_(std::ssize(items)) {
    context.reserveMemory(
        size_ * (48.0 + 56.0 * std::min<Index>(context.threads(), space.table().columns.size())),
        "sorting the columns");
    weights_.resize(size_);
    sums_.resize(size_);
    forEachIndex(context, size_, [&](Index i) { weights_[i] = space.getWeight(items[i]); });
  }

  void run(const Query& query, Ranking& ranking) {
    std::vector<Index> unsorted;
    Index doneCount = 0;
    for (const auto& [pattern, candidates] : groupByPattern(query)) {
      if (std::ssize(candidates) < kMinSortedCandidates) {
        unsorted.insert(unsorted.end(), candidates.begin(), candidates.end());
        continue;
      }
      context_.reportProgress("columns", 1.0 * doneCount / query.getCandidateCount(size_));
      sumByColumns(pattern, candidates);
      doneCount += std::ssize(candidates);
    }
    sumByRows(unsorted);

    const double totalWeight = computeSum(weights_.data(), size_);
    forEachCandidate(context_, query, size_,
                     [&](Index i) { ranking.offer(i, sums_[i] / totalWeight); });
    ranking.addRowCount(std::ssize(unsorted));
  }

 private:
  // The indices of the columns that a row lacks.
  using Pattern = std::vector<Index>;

  std::map<Pattern, std::vector<Index>> groupByPattern(const Query& query) const {
    const auto& columns = space_.table().columns;
    std::map<Pattern, std::vector<Index>> groups;
    Pattern pattern;
    forEachCandidate(context_, query, size_, [&](Index i) {
      pattern.clear();
      for (Index c = 0; c < std::ssize(columns); ++c) {
        if (columns[c].hasMissing && std::isnan(columns[c].values[items_[i]])) pattern.push_back(c);
      }
      groups[pattern].push_back(i);
    });
    return groups;
  }

  void sumByRows(const std::vector<Index>& candidates) {
    std::vector<std::vector<double>> rows(context_.threads());
    context_.parallelFor(std::ssize(candidates), [&](Index task, int slot) {
      rows[slot].resize(size_);
      space_.computeDistances(context_, items_[candidates[task]], items_, rows[slot].data());
      sums_[candidates[task]] = computeSum(rows[slot].data(), size_, weights_.data());
    });
  }

  void sumByColumns(const Pattern& pattern, const std::vector<Index>& candidates) {
    const Table& table = space_.table();
    std::vector<TableColumn> columns;
    for (Index c = 0; c < std::ssize(table.columns); ++c) {
      if (!std::ranges::binary_search(pattern, c)) columns.push_back(table.columns[c]);
    }
    std::vector<double> factors(size_);
    KahanSum disjointWeights;
    double disjointWeight = 0;
    forEachIndex(context_, size_, [&](Index j) {
      double commonWeight = 0;
      for (const TableColumn& column : columns) {
        if (!column.hasMissing || !std::isnan(column.values[items_[j]]))
          commonWeight += column.weight;
      }
      factors[j] = commonWeight > 0 ? table.factor * weights_[j] / commonWeight : 0;
      if (commonWeight == 0) disjointWeight = disjointWeights.add(weights_[j]);
    });
    // An empty row has no column in common with itself, yet is at distance 0.
    for (const Index i : candidates)
      sums_[i] = table.disjointDistance * (disjointWeight - (columns.empty() ? weights_[i] : 0));

    const Index batchSize = std::min<Index>(context_.threads(), std::ssize(columns));
    std::vector<std::vector<double>> terms(batchSize);
    for (Index first = 0; first < std::ssize(columns); first += batchSize) {
      const Index count = std::min(batchSize, std::ssize(columns) - first);
      context_.parallelFor(count,
                           [&](Index c, int) { sumColumn(columns[first + c], factors, terms[c]); });
      for (Index c = 0; c < count; ++c) {
        context_.throwIfCancelled();
        for (const Index i : candidates) sums_[i] += columns[first + c].scale * terms[c][i];
      }
    }
  }

  void sumColumn(const TableColumn& column, const std::vector<double>& factors,
                 std::vector<double>& out) const {
    out.resize(size_);
    std::vector<double> weights(size_);
    forEachIndex(context_, size_, [&](Index j) {
      const double value = column.values[items_[j]];
      out[j] = std::isnan(value) ? 0 : value;
      weights[j] = std::isnan(value) ? 0 : factors[j];
    });
    ColumnSorter(context_, size_).transformColumn(out.data(), weights.data(), column.isCategorical);
  }

  Context& context_;
  const TableSpace& space_;
  ItemList items_;
  Index size_;
  std::vector<double> weights_, sums_;  // By position in items_.
};

}  // namespace

bool searchByColumnSums(Context& context, const Space& space, const Query& query,
                        Ranking& ranking) {
  if (query.getCandidateCount(space.size()) < kMinSortedCandidates) return false;
  const std::optional<TableRows> rows = TableRows::find(space);
  if (!rows || rows->space.table().isEuclidean) return false;
  ColumnSumSearch(context, rows->space, rows->items).run(query, ranking);
  return true;
}

Medoids findDefaultMedoids(Context& context, const Space& space, Query query) {
  if (!query.candidates.empty()) return findMedoids(context, space, query);
  query.candidates = findDefaultCandidates(context, space);
  Medoids result = findMedoids(context, space, query);
  if (query.candidates.empty() || std::ssize(result.top) >= query.top) return result;

  const std::vector<Index> searched = std::exchange(query.candidates, {});
  query.top -= std::ssize(result.top);
  std::ranges::set_difference(tiles::createIndexRange(space.size()), searched,
                              std::back_inserter(query.candidates));
  const Medoids rest = findMedoids(context, space, query);
  result.top.insert(result.top.end(), rest.top.begin(), rest.top.end());
  result.exact &= rest.exact;
  result.rowsComputed += rest.rowsComputed;
  return result;
}

}  // namespace exemplars
