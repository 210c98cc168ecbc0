#pragma once

#include "metrics/transform.h"

namespace exemplars::kmedoids {

// Each row's squared distance from the centroid of the rows with its label, in working units.
// `weights` are those of the centroids. The distances are NaN for a label whose weights are all 0.
Array<double> computeCentroidSquares(Context& context, const MetricTransform& transform,
                                     const Points& rows, std::span<const std::int32_t> labels,
                                     std::span<const double> weights, Index labelCount);

}  // namespace exemplars::kmedoids
