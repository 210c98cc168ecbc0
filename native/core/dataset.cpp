#include "core/dataset.h"

namespace exemplars {

Sample Dataset::gather(Context& context, std::span<const Index> indices) const {
  const Index count = indices.size();
  context.reserveMemory(8.0 * count * columns_, "a copy of the chosen rows");
  Sample sample{Matrix<double>(count, columns_), Vector<double>(count)};
  context.parallelForRanges(count, ceilDiv(kBlockValues, columns_), [&](Index first, Index size) {
    Bytes buffer;
    for (Index index = first, end = first + size; index < end;) {
      context.throwIfCancelled();
      Index run = 1;  // Consecutive rows take one read.
      while (index + run < end && indices[index + run] == indices[index] + run) ++run;
      const Points rows = read(indices[index], run, buffer);
      rows.visit(
          [&](auto from) { std::copy_n(from.data(), from.size(), &sample.values(index, 0)); });
      for (Index row = 0; row < run; ++row) sample.weights[index++] = rows.weight(row);
    }
  });
  return sample;
}

template <class T>
void Dataset::copyRows(Context& context, std::span<const Index> indices, T* values,
                       double* weights) const {
  const Index count = indices.size();
  const auto copy = [&](const Points& rows, Index index) {
    rows.visit(
        [&](auto from) { std::copy_n(from.data(), from.size(), values + index * columns_); });
    for (Index row = 0; weights && row < rows.rows; ++row) weights[index + row] = rows.weight(row);
  };
  if (const Points* all = inMemory()) {
    return context.parallelForRanges(count, ceilDiv(kBlockValues, columns_),
                                     [&](Index first, Index size) {
                                       for (Index index = first; index < first + size; ++index)
                                         copy(all->slice(indices[index], 1), index);
                                     });
  }
  for (Index first = 0, step = ceilDiv(kGatherValues, columns_); first < count; first += step) {
    copy(gather(context, indices.subspan(first, std::min(step, count - first))).points(), first);
  }
}

template void Dataset::copyRows(Context&, std::span<const Index>, float*, double*) const;
template void Dataset::copyRows(Context&, std::span<const Index>, double*, double*) const;

}  // namespace exemplars
