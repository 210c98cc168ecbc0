// Lazy greedy selection on the k-medoids loss, or for a set cover within a radius.
#pragma once

#include "algorithms/selection/assignment.h"

namespace exemplars::selection {

// Adds picks to `assignment`. With a radius, that is the assignment's limit; without one, the
// assignment must have a pick already.
void selectByCoverage(Context& context, Assignment& assignment, const Request& request);

}  // namespace exemplars::selection
