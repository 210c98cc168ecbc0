// The medoid of an ItemSpace. Lower bounds and the triangle inequality prune while they pay, and
// the remaining candidates are evaluated a panel at a time, with each pair computed once.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "spaces/items/item_space.h"

namespace exemplars {

// For Method::kAuto, and for Method::kBrute, which prunes nothing. Returns the route's name.
const char* searchItems(Context& context, const ItemSpace& space, const Query& query,
                        Ranking& ranking);

}  // namespace exemplars
