#include "spaces/bit_tiles.h"

#include "spaces/landmarks.h"

namespace exemplars::tiles {
namespace {

// Pairs of words that one task compares.
constexpr Index kTaskWords = 1 << 17;
static_assert(kStripSize % BitPanel::kTargetStep == 0);

}  // namespace

std::optional<BitTiles> BitTiles::create(Context& context, const MetricTransform& transform,
                                         const Points& rows) {
  const bool isBinary = transform.isBinary || rows.dtype == DType::kBit;
  if (!isBinary || transform.metric->columnTerm != ColumnTerm::kMismatch) return {};
  context.reserveMemory(rows.rows * (rows.columns / 8.0 + 8), "a copy of the bits");
  BitRows packed(rows);
  if (packed.nonBinary.size() > 0) return {};
  return BitTiles(std::move(packed), rows.columns);
}

void BitTiles::sweep(Context& context, const Sweep& sweep, TileVisitor visit) const {
  sweepPanel(context, BitPanel(rows_, sweep.sources), sweep, visit);
}

void BitTiles::sweep(Context& context, const Points& sources, const Sweep& sweep,
                     TileVisitor visit) const {
  sweepPanel(context, BitPanel(BitRows(sources)), sweep, visit);
}

void BitTiles::sweepPanel(Context& context, const BitPanel& sources, const Sweep& sweep,
                          TileVisitor visit) const {
  const Index size = sources.size();
  const auto needs = [&](Index strip, Index source) {
    return !sweep.pruner || sweep.pruner->needs(strip, source / kGroupSize);
  };
  const Index step =
      kStripSize * ceilDiv(kTaskWords, kStripSize * (rows_.ones.cols() + 2) * (size + 1));
  context.parallelForRanges(sweep.targets.size(), step, [&](Index begin, Index length) {
    alignas(64) float values[kStripSize * kTileSources] = {};
    std::array<const BitPanel::Word*, kStripSize> rows;
    for (Index first = begin; first < begin + length; first += kStripSize) {
      const Index count = std::min(kStripSize, begin + length - first), strip = first / kStripSize;
      for (Index i = 0; i < kStripSize; ++i)
        rows[i] = &rows_.ones.coeffRef(sweep.targets[first + std::min(i, count - 1)], 0);
      for (Index from = 0, to; from < size; from = to) {
        to = from + kGroupSize;
        if (!needs(strip, from)) continue;
        while (to < std::min(size, from + kTileSources) && needs(strip, to)) to += kGroupSize;
        context.throwIfCancelled();
        const Index width = std::min(to, size) - from;
        for (Index i = 0; i < count; i += BitPanel::kTargetStep)
          sources.count(&rows[i], from, width, values + i * (to - from), to - from);
        visit({first, count, from, width, values, to - from});
      }
      if (sweep.finish) (*sweep.finish)(strip);
    }
  });
}

void BitTiles::addPoint(Index item, double factor, double* sum) const {
  Points{&rows_.ones.coeffRef(item, 0), DType::kBit, 1, columns_}.visit([&](auto values) {
    for (Index j = 0; j < columns_; ++j) sum[j] += factor * values(0, j);
  });
}

}  // namespace exemplars::tiles
