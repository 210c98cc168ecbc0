// Lower bounds for separable metrics from a histogram of each column.
#include <string_view>
#include <unordered_map>

#include "algorithms/medoid/loops.h"
#include "algorithms/medoid/planes.h"
#include "algorithms/medoid/separable.h"
#include "core/random.h"

namespace exemplars {
namespace {

// The bins of all columns together stay in the L2 cache. More give tighter bounds.
constexpr Index kTotalBins = 1 << 15, kMinBins = 64, kMaxBins = 8192;
// A block's histogram is cleared and merged, so the block has this many rows for each bin.
constexpr Index kRowsPerBin = 32;
// Bins are numbered in 32 bits, and take 1 kB for each column.
constexpr Index kMaxColumns = 1 << 16;
// Covers the rounding of a bin's sum, over the most rows that a block has.
constexpr double kSlack = 1e-9;
// Values binned at a time, in a loop that vectorises.
constexpr Index kRunValues = 1024;
// Values bounded in one task: enough to amortize allocating its scratch space.
constexpr Index kTaskValues = 64 * kRunValues;

// Evenly spaced bins for each column. The first and last also hold all values beyond them.
class BinGrid {
 public:
  BinGrid(Context& context, const Points& rows, double scale, const Query& query)
      : columns(rows.columns),
        bins(std::min(std::clamp(kTotalBins / columns, kMinBins, kMaxBins),
                      std::max<Index>(rows.rows / 8, 4))),
        scale_(scale) {
    Random random(query.seed);
    std::vector<Index> indices(query.tuning.histogramSampleRows);
    for (Index& index : indices) index = random.below(rows.rows);
    const Matrix<double> sample = MemoryDataset(rows).gather(context, indices).values * scale;
    const Array<double> minima = sample.colwise().minCoeff();
    const Array<double> spans = sample.colwise().maxCoeff().transpose().array() - minima;
    // A run is whole rows, so these repeat for each of them.
    const Index runRows = ceilDiv(kRunValues, columns);
    origins_ = minima.replicate(runRows, 1);
    densities_ = ((bins - 3) / spans.max(1e-200)).replicate(runRows, 1);
    firstBins_.resize(origins_.size());
    for (Index i = 0; i < origins_.size(); ++i) firstBins_[i] = i % columns * bins;
  }

  // Calls visit(row, bins, offsets) for each row, with the bin of each of its values, and that
  // value minus its column's origin.
  template <class Visitor>
  void forEachRow(Context& context, const Points& rows, const Visitor& visit) const {
    const Index runRows = origins_.size() / columns;
    Array<double> offsets(origins_.size());
    Array<std::int32_t> binIndices(origins_.size());
    for (Index first = 0; first < rows.rows; first += runRows) {
      context.throwIfCancelled();
      const Points run = rows.slice(first, std::min(runRows, rows.rows - first));
      run.visit([&](auto values) {
        assignBins(values.data(), values.size(), &offsets[0], &binIndices[0]);
      });
      for (Index row = 0; row < run.rows; ++row)
        visit(first + row, &binIndices[row * columns], &offsets[row * columns]);
    }
  }

  const Index columns, bins;

 private:
  template <class T>
  void assignBins(const T* __restrict values, Index count, double* __restrict offsets,
                  std::int32_t* __restrict binIndices) const {
    const double *origins = origins_.data(), *densities = densities_.data();
    const std::int32_t* firstBins = firstBins_.data();
    const double scale = scale_, last = bins - 1;
    for (Index i = 0; i < count; ++i) {
      offsets[i] = values[i] * scale - origins[i];
      const double position = offsets[i] * densities[i] + 1.5;
      // In this order, NaN gets bin 0.
      binIndices[i] =
          firstBins[i] + static_cast<std::int32_t>(std::min(std::max(0.0, position), last));
    }
  }

  double scale_;
  Array<double> origins_, densities_;
  Array<std::int32_t> firstBins_;  // Bins are numbered through all columns.
};

struct BinSums {
  double weight = 0, offsets = 0;  // Σ w and Σ w·offset

  void add(const BinSums& other) { weight += other.weight, offsets += other.offsets; }
};

struct HistogramPass {
  struct Result {
    std::vector<BinSums> bins;  // Column after column.

    void merge(const Result& other) {
      for (std::size_t i = 0; i < bins.size(); ++i) bins[i].add(other.bins[i]);
    }
  };

  const BinGrid& grid;

  Index blockRows(Index) const { return kRowsPerBin * grid.bins; }

  Result operator()(const Block& block) const {
    const Index columns = grid.columns;
    std::vector<BinSums> sums(columns * grid.bins);
    grid.forEachRow(block.context, block, [&](Index row, const auto* bins, const double* offsets) {
      const double weight = block.weight(row);
      for (Index j = 0; j < columns; ++j) sums[bins[j]].add({weight, weight * offsets[j]});
    });
    return {std::move(sums)};
  }
};

// A bin's bound, as a function of the offset.
struct Line {
  double intercept, slope;
};

void addLines(std::span<const BinSums> column, const MetricTransform& transform,
              std::vector<Line>& lines) {
  const double inverseWeight = 1 / transform.totalWeight;
  BinSums below, total;
  for (const BinSums& bin : column) total.add(bin);
  for (const BinSums& bin : column) {
    const BinSums above{total.weight - below.weight - bin.weight,
                        total.offsets - below.offsets - bin.offsets};
    lines.push_back(transform.metric->columnTerm == ColumnTerm::kMismatch
                        ? Line{inverseWeight * (below.weight + above.weight) - kSlack, 0}
                        : Line{inverseWeight * (above.offsets - below.offsets),
                               inverseWeight * (below.weight - above.weight)});
    below.add(bin);
  }
}

// Computes the energies of these rows, once for each set of duplicates. Returns false, and
// offers none, if more than `maxRows` are distinct.
bool offerEnergies(Context& context, const Points& rows, const MetricTransform& transform,
                   std::span<const Index> indices, Index maxRows, Ranking& ranking) {
  std::unordered_map<std::string_view, Index> positionByRow;
  std::vector<Index> distinct, positions;
  for (const Index row : indices) {
    context.throwIfCancelled();
    const std::string_view bytes(static_cast<const char*>(rows.slice(row, 1).data),
                                 rows.rowBytes());
    const auto [entry, isNew] = positionByRow.try_emplace(bytes, std::ssize(distinct));
    if (isNew) distinct.push_back(row);
    if (std::ssize(distinct) > maxRows) return false;
    positions.push_back(entry->second);
  }
  if (distinct.empty()) return true;
  const MemoryDataset data(rows);
  const Matrix<double> points = toPoints(transform, data.gather(context, distinct).points());
  const RowSums sums =
      data.run(context, DistanceRowPass{transform, points, DistanceRowPass::Output::kEnergies});
  forEachIndex(context, indices.size(),
               [&](Index i) { ranking.offer(indices[i], sums.energies[positions[i]]); });
  ranking.addRowCount(distinct.size());
  return true;
}

}  // namespace

Array<double> computeHistogramBounds(Context& context, const Points& rows,
                                     const MetricTransform& transform, const Query& query) {
  const BinGrid grid(context, rows, transform.scale, query);
  context.reportProgress("bins", 0.1);
  const std::vector<BinSums> sums = MemoryDataset(rows).run(context, HistogramPass{grid}).bins;
  std::vector<Line> lines;
  lines.reserve(sums.size());
  for (Index j = 0; j < grid.columns; ++j) {
    context.throwIfCancelled();
    addLines(std::span(sums).subspan(j * grid.bins, grid.bins), transform, lines);
  }
  // A line's rounding error scales with its offsets: at most the row's own plus its energy.
  const double slackPerOffset = transform.metric->columnTerm == ColumnTerm::kMismatch ? 0 : kSlack;

  context.reportProgress("bounds", 0.5);
  Array<double> bounds(rows.rows);
  const auto computeRange = [&](Index first, Index count) {
    grid.forEachRow(context, rows.slice(first, count), [&](Index row, auto* bins, auto* offsets) {
      double sum = 0;
      for (Index j = 0; j < grid.columns; ++j) {
        const Line& line = lines[bins[j]];
        sum += line.intercept + line.slope * offsets[j] - slackPerOffset * std::abs(offsets[j]);
      }
      bounds[first + row] = std::max(0.0, sum * (1 - kSlack));
    });
  };
  context.parallelForRanges(rows.rows, ceilDiv(kTaskValues, grid.columns), computeRange);
  return bounds;
}

std::optional<Medoids> searchByHistograms(Context& context, const Points& rows,
                                          const MetricTransform& transform, const Query& query) {
  const Index maxRows = query.tuning.maxHistogramRows;
  if (query.top > maxRows || rows.columns > kMaxColumns) return {};
  context.reserveMemory(24.0 * rows.rows + 16.0 * kMinBins * rows.columns * (context.threads() + 2),
                        "a bound for each row");
  const Array<double> bounds = computeHistogramBounds(context, rows, transform, query);

  Ranking byBound({.top = query.top});
  forEachCandidate(context, query, rows.rows, [&](Index row) {
    if (!byBound.tryPrune({row, bounds[row]})) byBound.offer(row, bounds[row]);
  });
  std::vector<Index> lowest, survivors;
  for (const RankedItem& item : byBound.getResult(context).top) lowest.push_back(item.index);
  std::ranges::sort(lowest);

  context.reportProgress("rows", 0.8);
  Ranking ranking(query, transform.metric->resolution);
  offerEnergies(context, rows, transform, lowest, maxRows, ranking);
  forEachCandidate(context, query, rows.rows, [&](Index row) {
    if (!std::ranges::binary_search(lowest, row) && !ranking.tryPrune({row, bounds[row]}))
      survivors.push_back(row);
  });
  if (!offerEnergies(context, rows, transform, survivors, maxRows, ranking)) return {};
  return ranking.getResult(context);
}

}  // namespace exemplars
