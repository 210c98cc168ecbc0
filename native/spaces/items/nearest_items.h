#pragma once

#include "spaces/items/item_space.h"

namespace exemplars {

// For each of `queries`, the position in `references` of its nearest, and the distance from that.
// The lowest position wins a tie.
void findNearestItems(Context& context, const ItemSpace& space, ItemList queries,
                      ItemList references, std::int32_t* positions, double* distances);

}  // namespace exemplars
