#include "algorithms/medoid/tiles.h"

#include "metrics/panel.h"

namespace exemplars {
namespace {

// Rows of a tile: with a panel's width, it fits in the L1 cache.
constexpr Index kTileRows = 24;
constexpr Index kTileColumns = 256;
// Multiplications in one task: about 100 µs.
constexpr Index kTaskWork = 1 << 23;

// As many targets as stay in the L2 cache.
Index getPanelRows(const MetricTransform& transform) {
  return std::clamp<Index>(150'000 / transform.dimensions / 64 * 64, 64, 2 * kTileColumns);
}

// Rounding moves a point by a fraction of its distance from the mean, which Jensen's inequality
// keeps below the energy. So all the errors are relative, except for underflow.
double toLowerBound(const MetricTransform& transform, double estimate) {
  return std::max(0.0, estimate * (1 - (transform.dimensions + 128) * 0x1p-23) - 1e-20);
}

// Returns the contribution of `rows` to the energy of each target in the panel.
// With `targetWeights`, also adds the targets' contribution to each of `rowEnergies`.
template <class S>
TilePass::Result sumTiles(Context& context, const MetricTransform& transform, const Points& rows,
                          const Panel<S>& panel, const S* targetWeights = nullptr,
                          double* rowEnergies = nullptr) {
  using V = Simd<S>;
  TilePass::Result result{Array<double>::Zero(roundUp(panel.size(), V::kLanes))};
  Sources<S> sources;
  alignas(64) S tile[kTileRows][kTileColumns];
  for (Index first = 0; first < rows.rows; first += kTileRows) {
    context.throwIfCancelled();
    const Index height = std::min(kTileRows, rows.rows - first);
    sources.assign(transform, rows.slice(first, height));
    S weights[kTileRows];
    for (Index i = 0; i < height; ++i)
      weights[i] = static_cast<S>(rows.weight(first + i) / transform.totalWeight);

    for (Index offset = 0; offset < panel.size(); offset += kTileColumns) {
      const Index width = std::min(kTileColumns, panel.size() - offset),
                  padded = roundUp(width, V::kLanes);
      panel.distances(sources, {0, height}, {offset, width}, tile[0], kTileColumns);
      alignas(64) S columnSums[kTileColumns];
      foldTile<MultiplyAdd>(Strided<S>{weights, 0}, 1, tile[0], kTileColumns, padded, height,
                            [&](Index, Index j, V total) { total.store(columnSums + j); });
      for (Index j = 0; j < padded; ++j) result.energies[offset + j] += columnSums[j];
      for (Index i = 0; targetWeights && i < height; ++i) {
        V total = V::broadcast(0);
        for (Index j = 0; j < padded; j += V::kLanes) {
          total = mulAdd(V::load(tile[i] + j), V::load(targetWeights + offset + j), total);
        }
        rowEnergies[first + i] += total.sum();
      }
    }
  }
  return result;
}

// By symmetry, each panel is paired only with itself and the rows after it.
template <class S>
Array<double> estimateAllEnergies(Context& context, const MetricTransform& transform,
                                  const Points& rows) {
  const Index width = getPanelRows(transform);
  const Index step = roundUp(ceilDiv(kTaskWork, width * (transform.dimensions + 16)), kTileRows);
  Array<double> energies = Array<double>::Zero(rows.rows);
  for (Index first = 0; first < rows.rows; first += width) {
    context.reportProgress("tiles", 1 - std::pow(1 - 1.0 * first / rows.rows, 2));
    const Points targets = rows.slice(first, std::min(width, rows.rows - first));
    const Panel<S> panel(context, transform, targets);
    Vector<S> weights = Vector<S>::Zero(width);
    for (Index j = 0; j < targets.rows; ++j)
      weights[j] = static_cast<S>(targets.weight(j) / transform.totalWeight);

    const Index end = first + targets.rows, panelTaskCount = ceilDiv(targets.rows, step);
    const Index taskCount = panelTaskCount + ceilDiv(rows.rows - end, step);
    const auto total = context.parallelReduce(taskCount, [&](Index task, int) {
      const bool isInPanel = task < panelTaskCount;
      const Index start = isInPanel ? first + task * step : end + (task - panelTaskCount) * step;
      const Points part = rows.slice(start, std::min(step, (isInPanel ? end : rows.rows) - start));
      const S* targetWeights = isInPanel ? nullptr : weights.data();
      return sumTiles(context, transform, part, panel, targetWeights, &energies[start]);
    });
    energies.segment(first, targets.rows) += total.energies.head(targets.rows);
  }
  return energies;
}

}  // namespace

// Enough rows to amortize transposing the panels in each block.
Index TilePass::blockRows(Index) const { return 48 * kTileRows; }

TilePass::Result TilePass::operator()(const Block& block) const {
  Result result{Array<double>(rows.rows())};
  const auto sumPanels = [&]<class S>(S) {
    for (Index first = 0; first < rows.rows(); first += getPanelRows(transform)) {
      const Index count = std::min(getPanelRows(transform), rows.rows() - first);
      const Panel<S> panel(block.context, transform, Points::of(rows).slice(first, count));
      result.energies.segment(first, count) =
          sumTiles(block.context, transform, block, panel).energies.head(count);
    }
  };
  transform.metric->supportsFloatTiles ? sumPanels(0.0f) : sumPanels(0.0);
  return result;
}

void raiseBoundsByTiles(Context& context, const Dataset& data, const MetricTransform& transform,
                        std::vector<Candidate>& candidates, Ranking& ranking) {
  const auto raiseBound = [&](Candidate& item, double estimate) {
    item.bound = std::max(item.bound, toLowerBound(transform, estimate));
  };
  const Index count = candidates.size();
  if (data.inMemory() && 2 * count > data.rows()) {
    const bool isFloat = transform.metric->supportsFloatTiles;
    const auto estimate = isFloat ? estimateAllEnergies<float> : estimateAllEnergies<double>;
    const Array<double> energies = estimate(context, transform, *data.inMemory());
    for (Candidate& item : candidates) raiseBound(item, energies[item.index]);
    return ranking.addRowCount(data.rows());
  }
  // Each pass carries up to 8 MB of candidates.
  const Index step = std::clamp<Index>((1 << 20) / data.columns(), 64, 8192);
  for (Index first = 0; first < count; first += step) {
    context.reportProgress("tiles", 1.0 * first / count);
    const auto part = std::span(candidates).subspan(first, std::min(step, count - first));
    const auto total =
        data.run(context, TilePass{transform, data.gather(context, getIndices(part)).values});
    for (Index i = 0; i < std::ssize(part); ++i) raiseBound(part[i], total.energies[i]);
  }
  ranking.addRowCount(count);
}

}  // namespace exemplars
