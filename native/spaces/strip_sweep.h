// The loop of TileSource::sweep for points: each strip of targets against the sources that it
// needs.
#pragma once

#include "spaces/landmarks.h"

namespace exemplars::tiles {

// Calls loadStrip(targets) for each strip, and its result as fill(firstSource, sourceCount, out,
// stride) for each tile. That writes distances of type S, with one row for each target, and may pad
// a row to a multiple of kSourceStrip. `firstSource` is a multiple of kSourceStrip too.
template <class S, Index kSourceStrip, class LoadStrip>
void sweepStrips(Context& context, const Sweep& sweep, Index sourceCount, Index dimensions,
                 const LoadStrip& loadStrip, TileVisitor visit) {
  // Pairs of coordinates that one task compares.
  constexpr Index kTaskProducts = 1 << 18;
  constexpr Index kAlignment = std::max<Index>(kSourceStrip, kGroupSize);
  constexpr Index kMaxWidth = kTileSources / kAlignment * kAlignment;
  const Index targets = std::ssize(sweep.targets);
  const Index step =
      kStripSize * ceilDiv(kTaskProducts, kStripSize * (dimensions + 8) * sourceCount);
  context.parallelForRanges(targets, step, [&](Index begin, Index length) {
    alignas(64) S values[kStripSize * kTileSources];
    alignas(64) float rounded[std::is_same_v<S, float> ? 1 : kStripSize * kTileSources];
    for (Index first = begin; first < begin + length; first += kStripSize) {
      const Index count = std::min(kStripSize, targets - first);
      const auto fill = loadStrip(sweep.targets.subspan(first, count));
      const auto needs = [&](Index source) {
        return source < sourceCount &&
               (!sweep.pruner || sweep.pruner->needs(first / kStripSize, source / kGroupSize));
      };
      for (Index from = 0; from < sourceCount;) {
        if (!needs(from)) {
          from += kGroupSize;
          continue;
        }
        context.throwIfCancelled();
        const Index entry = from / kAlignment * kAlignment;
        Index to = from + kGroupSize;
        for (Index next = to; next < entry + kMaxWidth && next < roundUp(to + 1, kAlignment);) {
          if (needs(next)) to = next + kGroupSize;
          next += kGroupSize;
        }
        const Index width = std::min(to, sourceCount) - entry;
        const Index stride = roundUp(to - entry, kAlignment);
        fill(entry, width, values, stride);
        // Bounding also turns NaN, from rows that were overwritten, into a number.
        float* out = rounded;
        if constexpr (std::is_same_v<S, float>) out = values;
#pragma omp simd
        for (Index i = 0; i < count * stride; ++i) {
          out[i] = static_cast<float>(values[i] < kMaxDistance ? values[i] : kMaxDistance);
        }
        visit({first, count, from, entry + width - from, out + (from - entry), stride});
        from = to;
      }
      if (sweep.finish) (*sweep.finish)(first / kStripSize);
    }
  });
}

}  // namespace exemplars::tiles
