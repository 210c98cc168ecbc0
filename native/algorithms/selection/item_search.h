#pragma once

#include "algorithms/selection/neighbour_search.h"

namespace exemplars::selection {

// Null unless the space is an ItemSpace, which it borrows. No limit will exceed `maxLimit`.
std::unique_ptr<NeighbourSearch> createItemSearch(Context& context, const Space& space,
                                                  double maxLimit);

}  // namespace exemplars::selection
