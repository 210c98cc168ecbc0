// Looks for groups with gaps between them, in a sample of rows or of distances. It assumes that
// noise is continuous: the values of a category also have gaps between them.
#pragma once

#include "core/points.h"
#include "core/random.h"
#include "spaces/space.h"

namespace exemplars::structure {

// At least one of `count` items, in ascending order. Skips those of weight 0, if `weights` is not
// null.
std::vector<Index> drawItems(Index count, const double* weights, Index size, Random& random);

// The weight of each of `items`.
Vector<double> gatherWeights(const Space& space, std::span<const Index> items);

// One row for each of `items`: its distances from a few of them.
Sample computeLandmarkDistances(Context& context, const Space& space, std::span<const Index> items,
                                Random& random);

// The azimuthal equidistant projection of the rows' directions about their mean. It fills the hole
// of the sphere, which noise in a box does not have.
void flattenSphere(Matrix<double>& rows);

// Each tries `k` groups, and a few other numbers of them. `maxValleyRatio` is as in noise.h.
bool findGroupsInRows(Context& context, Sample rows, Index k, Random& random,
                      double maxValleyRatio = 1);
bool findGroupsInDistances(Context& context, Sample landmarkDistances, Index k, Random& random);

}  // namespace exemplars::structure
