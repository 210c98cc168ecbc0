#pragma once

#include "core/context.h"
#include "core/points.h"
#include "core/random.h"

namespace exemplars::structure {

// The rows in their first `count` principal axes, or in all if they have fewer, at an arbitrary
// scale. Far outliers are first moved towards the other rows, so that they hide no axis.
Matrix<double> computePrincipalScores(Context& context, const Sample& sample, Index count,
                                      Random& random);

}  // namespace exemplars::structure
