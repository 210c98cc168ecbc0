// Tests whether items form clusters, or could be noise: one cloud of any shape, such as a uniform
// or a Gaussian one, and independent categories. A silhouette cannot tell, since it depends mostly
// on the dimension.
#pragma once

#include "core/dataset.h"
#include "metrics/metric.h"
#include "spaces/space.h"

namespace exemplars::structure {

enum class Verdict {
  kNoise,
  kClusters,
  kClustersIfStandardized,  // The widest columns hide them from the metric.
  kUnknown,                 // There are groups, which discrete noise could also form.
};

// The fit whose items are judged.
struct FitSummary {
  Index k;
  double silhouette;
  std::uint64_t seed;
};

// Each looks for `fit.k` clusters, and for a few other numbers of them, in a sample of the items.
Verdict judgeStructure(Context& context, const Space& space, const FitSummary& fit);
Verdict judgeStructure(Context& context, const Dataset& data, Metric metric, const FitSummary& fit);

}  // namespace exemplars::structure
