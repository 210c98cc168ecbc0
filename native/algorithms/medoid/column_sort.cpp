// Exact energies for separable metrics from one sort of each column.
#include "algorithms/medoid/column_sorter.h"
#include "algorithms/medoid/separable.h"

namespace exemplars {
namespace {

// Columns are copied out several at a time, to use whole cache lines, within this many values.
constexpr Index kBatchValues = 1 << 23;
constexpr Index kBatchColumns = 16;
constexpr Index kRowsPerTask = 4096;

}  // namespace

void searchByColumnSort(Context& context, const Points& rows, const MetricTransform& transform,
                        const Query& query, Ranking& ranking) {
  const Index maxBatchSize =
      std::max<Index>(std::min(kBatchValues / rows.rows, kBatchColumns), context.threads());
  const Index batchSize = std::min(maxBatchSize, rows.columns);
  context.reserveMemory(
      rows.rows * (8.0 * (batchSize + 1) + 40.0 * std::min<Index>(batchSize, context.threads())),
      "sorting the columns");
  Matrix<double> columns(batchSize, rows.rows);
  Array<double> energies(rows.rows);
  std::vector<std::optional<ColumnSorter>> sorters(context.threads());

  for (Index first = 0; first < rows.columns; first += batchSize) {
    context.reportProgress("columns", 1.0 * first / rows.columns);
    const Index width = std::min(batchSize, rows.columns - first);
    context.parallelForRanges(rows.rows, kRowsPerTask / 4, [&](Index start, Index count) {
      for (Index j = 0; j < width; ++j) {
        for (Index row = start; row < start + count; ++row)
          columns(j, row) = rows.at(row, first + j) * transform.scale;
      }
    });
    context.parallelFor(width, [&](Index j, int slot) {
      if (!sorters[slot]) sorters[slot].emplace(context, rows.rows);
      sorters[slot]->transformColumn(&columns(j, 0), rows.weights,
                                     transform.metric->columnTerm == ColumnTerm::kMismatch);
    });
    context.parallelForRanges(rows.rows, kRowsPerTask, [&](Index start, Index count) {
      if (first == 0) energies.segment(start, count).setZero();
      for (Index j = 0; j < width; ++j)
        energies.segment(start, count) += columns.row(j).segment(start, count).array();
    });
  }

  forEachCandidate(context, query, rows.rows,
                   [&](Index row) { ranking.offer(row, energies[row] / transform.totalWeight); });
}

}  // namespace exemplars
