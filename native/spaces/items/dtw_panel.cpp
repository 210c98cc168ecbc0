#include "spaces/items/dtw_panel.h"

#include <numeric>

#include "core/kernel.h"

namespace exemplars {
namespace {

using Doubles = Simd<double>;

// Each cell waits for its left neighbour, and this many series in parallel hide that latency.
constexpr Index kSeriesLanes = 16, kSeriesVectors = kSeriesLanes / Doubles::kLanes;
// Rows of the cost matrix between two checks for cancellation.
constexpr Index kRowsPerCheck = 64;

// One value for each series of a block.
struct alignas(64) SeriesLanes {
  double values[kSeriesLanes];

  Doubles load(Index vector) const { return Doubles::load(values + vector * Doubles::kLanes); }
  void fill(double value) { std::fill_n(values, kSeriesLanes, value); }
};

// The least and greatest column − row of the cells that a path may visit.
struct DiagonalBand {
  DiagonalBand(Index rows, Index minColumns, Index maxColumns, Index window)
      : low(std::max(std::min<Index>(minColumns - rows, 0) - window, 1 - rows)),
        high(std::min(std::max<Index>(maxColumns - rows, 0) + window, maxColumns - 1)) {}

  Index low, high;
};

// Up to kSeriesLanes series, one in each lane. They are the columns of the cost matrix.
class SeriesBlock {
 public:
  struct Scratch {
    std::vector<SeriesLanes> costs, penalties;
  };

  // The lengths of the items at `positions` ascend.
  SeriesBlock(const Sequences<double>& series, ItemList items, ItemList positions)
      : positions_(positions.begin(), positions.end()),
        columns_(series.getLength(items[positions.back()])) {
    for (const Index position : positions) {
      const auto values = series[items[position]];
      for (std::size_t j = 0; j < values.size(); ++j)
        columns_[j].values[lengths_.size()] = values[j];
      lengths_.push_back(std::ssize(values));
    }
  }

  // Sets out[position] for each of its series.
  void computeDistances(Context& context, std::span<const double> rows, Index window,
                        Scratch& scratch, double* out) const {
    const Index rowCount = std::ssize(rows), columnCount = std::ssize(columns_);
    const DiagonalBand band(rowCount, lengths_.front(), columnCount, window);
    const bool hasPenalties =
        lengths_.front() < columnCount && window < std::max(rowCount, columnCount);
    if (hasPenalties) fillPenalties(rowCount, window, band, scratch.penalties);
    // Entry j + 1 is the cost of column j, in the latest row that reached it.
    std::vector<SeriesLanes>& costs = scratch.costs;
    costs.resize(columnCount + 1);
    for (SeriesLanes& cost : costs) cost.fill(kInfinity);
    costs[0].fill(0);
    for (Index i = 0; i < rowCount; ++i) {
      if (i % kRowsPerCheck == 0) context.throwIfCancelled();
      const Index first = std::max<Index>(i + band.low, 0);
      const Index count = std::min(i + band.high + 1, columnCount) - first;
      if (hasPenalties) {
        advanceRow<true>(rows[i], &columns_[first], count, &costs[first],
                         &scratch.penalties[first - i - band.low]);
      } else {
        advanceRow<false>(rows[i], &columns_[first], count, &costs[first], nullptr);
      }
      if (i == 0) costs[0].fill(kInfinity);
    }
    for (std::size_t lane = 0; lane < lengths_.size(); ++lane)
      out[positions_[lane]] = std::sqrt(costs[lengths_[lane]].values[lane]);
  }

 private:
  // Series of unequal lengths have unequal bands. For each diagonal of their union, this is
  // infinite in the lanes that exclude it, and else 0.
  void fillPenalties(Index rowCount, Index window, const DiagonalBand& band,
                     std::vector<SeriesLanes>& penalties) const {
    penalties.assign(band.high - band.low + 1, {});
    for (std::size_t lane = 0; lane < lengths_.size(); ++lane) {
      const DiagonalBand own(rowCount, lengths_[lane], lengths_[lane], window);
      for (Index diagonal = band.low; diagonal <= band.high; ++diagonal) {
        if (diagonal < own.low || diagonal > own.high)
          penalties[diagonal - band.low].values[lane] = kInfinity;
      }
    }
  }

  // Replaces costs[1, count] by those of the next row.
  template <bool kHasPenalties>
  static void advanceRow(double value, const SeriesLanes* columns, Index count, SeriesLanes* costs,
                         const SeriesLanes* penalties) {
    const Doubles rowValue = Doubles::broadcast(value);
    Doubles left[kSeriesVectors], diagonal[kSeriesVectors];
    EXEMPLARS_UNROLL for (Index v = 0; v < kSeriesVectors; ++v) {
      left[v] = Doubles::broadcast(kInfinity);
      diagonal[v] = costs[0].load(v);
    }
    for (Index j = 0; j < count; ++j) {
      EXEMPLARS_UNROLL for (Index v = 0; v < kSeriesVectors; ++v) {
        const Doubles above = costs[j + 1].load(v);
        Doubles difference = rowValue - columns[j].load(v);
        if constexpr (kHasPenalties) difference = difference + penalties[j].load(v);
        left[v] = mulAdd(difference, difference, min(min(above, diagonal[v]), left[v]));
        left[v].store(costs[j + 1].values + v * Doubles::kLanes);
        diagonal[v] = above;
      }
    }
  }

  std::vector<Index> positions_, lengths_;
  std::vector<SeriesLanes> columns_;  // Zero past the end of a series.
};

class DtwPanel final : public ItemPanel {
 public:
  DtwPanel(const Sequences<double>& series, Index window, ItemList items)
      : series_(series), window_(window), size_(std::ssize(items)) {
    std::vector<Index> positions(size_);
    std::iota(positions.begin(), positions.end(), 0);
    std::ranges::sort(positions, {}, [&](Index i) { return series.getLength(items[i]); });
    for (Index first = 0; first < size_; first += kSeriesLanes) {
      blocks_.emplace_back(
          series, items, ItemList(positions).subspan(first, std::min(kSeriesLanes, size_ - first)));
    }
  }

  void computeDistances(Context& context, ItemList others, double* out) const override {
    SeriesBlock::Scratch scratch;
    for (const SeriesBlock& block : blocks_) {
      for (Index i = 0; i < std::ssize(others); ++i)
        block.computeDistances(context, series_[others[i]], window_, scratch, out + i * size_);
    }
  }

 private:
  Sequences<double> series_;
  Index window_, size_;
  std::vector<SeriesBlock> blocks_;
};

}  // namespace

std::unique_ptr<ItemPanel> createDtwPanel(const Sequences<double>& series, Index window,
                                          ItemList items) {
  return std::make_unique<DtwPanel>(series, window, items);
}

}  // namespace exemplars
