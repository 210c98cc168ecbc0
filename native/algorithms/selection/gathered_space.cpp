#include "algorithms/selection/gathered_space.h"

#include <cstring>

#include "metrics/chunk.h"

namespace exemplars::selection {
namespace {

constexpr Index kChunksPerTask = 16;

}  // namespace

Points gatherRows(const Points& rows, std::span<const Index> items, Bytes& buffer) {
  const Index rowBytes = rows.rowBytes();
  buffer.resize(items.size() * rowBytes);
  for (Index i = 0; i < std::ssize(items); ++i) {
    std::memcpy(&buffer[i * rowBytes], rows.slice(items[i], 1).data, rowBytes);
  }
  Points gathered = rows;
  gathered.data = buffer.data();
  gathered.rows = std::ssize(items);
  gathered.weights = nullptr;
  return gathered;
}

void GatheredSpace::computePartialRow(Context& context, Index from, std::span<const Index> targets,
                                      double* out) const {
  const Matrix<double> source = toPoints(transform_, rows_.slice(from, 1), from);
  const Index step = Chunk::getOptimalRowCount(transform_.dimensions);
  context.parallelForRanges(targets.size(), kChunksPerTask * step, [&](Index begin, Index length) {
    Bytes buffer;
    for (Index first = begin; first < begin + length; first += step) {
      const auto part = targets.subspan(first, std::min(step, begin + length - first));
      const Chunk chunk(transform_, gatherRows(rows_, part, buffer), part[0]);
      Array<double>::Map(out + first, chunk.size()) = chunk.distances(source.data());
    }
  });
}

}  // namespace exemplars::selection
