#include "algorithms/kmedoids/graph/group_distances.h"

namespace exemplars::kmedoids {

using namespace tiles;

void GroupDistances::sweep(Context& context, const Sweep& sweep, TileVisitor visit) const {
  struct Range {
    Index batch, begin, end;
  };
  std::vector<std::vector<Range>> rangesByStrip(ceilDiv(size(), kStripSize));
  for (Index batch = 0; batch < std::ssize(batches_); ++batch) {
    context.throwIfCancelled();
    const std::vector<std::int32_t>& groups = batches_[batch].groups;
    for (Index begin = 0, end = 0; begin < std::ssize(groups); begin = end) {
      const Index strip = groups[begin] / kStripSize;
      while (end < std::ssize(groups) && groups[end] < (strip + 1) * kStripSize) ++end;
      rangesByStrip[strip].push_back({batch, begin, end});
    }
  }
  context.parallelFor(std::ssize(rangesByStrip), [&](Index strip, int) {
    const Index firstGroup = strip * kStripSize;
    float values[kStripSize * kGroupSize];
    for (const auto& [batch, begin, end] : rangesByStrip[strip]) {
      const auto& [groups, distances] = batches_[batch];
      const Index targetCount = groups[end - 1] - firstGroup + 1, firstSource = batch * kGroupSize;
      std::fill_n(values, targetCount * kGroupSize, kMaxDistance);
      for (Index entry = begin; entry < end; ++entry) {
        std::copy_n(distances[entry].data(), kGroupSize,
                    values + (groups[entry] - firstGroup) * kGroupSize);
      }
      const Index sourceCount =
          std::min<Index>(kGroupSize, std::ssize(sweep.sources) - firstSource);
      visit({firstGroup, targetCount, firstSource, sourceCount, values, kGroupSize});
    }
    if (sweep.finish) (*sweep.finish)(strip);
  });
}

}  // namespace exemplars::kmedoids
