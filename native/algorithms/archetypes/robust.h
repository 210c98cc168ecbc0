// Finds the rows that a robust fit ignores. As in Eugster and Leisch ("Weighted and robust
// archetypal analysis", 2011), they are those whose residuals are far above the typical one.
//
// A gross outlier attracts an archetype and then has no residual. So residuals are measured from a
// reference fit to the central rows of a sample, and a row's weight is either kept or set to 0.
#pragma once

#include "algorithms/archetypes/analysis.h"

namespace exemplars::archetypes {

// The outliers for k archetypes and their weights, by ascending index. `data` must be in memory.
std::vector<Source> findOutliers(Context& context, const Dataset& data, Index k,
                                 const FitOptions& options);

}  // namespace exemplars::archetypes
