#include "spaces/space.h"

#include "core/sums.h"

namespace exemplars {

void Space::computePartialRow(Context& context, Index from, std::span<const Index> targets,
                              double* out) const {
  Array<double> row(size());
  computeRow(context, from, row.data());
  for (const Index target : targets) *out++ = row[target];
}

double Space::computeWeightedMean(const double* distances) const {
  return computeSum(distances, size(), traits_.weights) / traits_.totalWeight;
}

}  // namespace exemplars
