// Dynamic time warping: the root of the least sum of squared differences along a monotone path from
// the first values of two series to their last. With a window (Sakoe and Chiba, 1978), the path
// stays within that many diagonals of those between its two ends.
#pragma once

#include "spaces/items/item_space.h"
#include "spaces/items/sequences.h"

namespace exemplars {

// No series is empty. It borrows their arrays.
std::unique_ptr<ItemPanel> createDtwPanel(const Sequences<double>& series, Index window,
                                          ItemList items);

}  // namespace exemplars
