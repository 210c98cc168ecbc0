// Edit distances by the bit-vector algorithm of Myers (1999), in the form of Hyyrö (2003), with one
// string in each lane of a vector. A lane holds one column of the dynamic programming matrix, as
// the differences between vertically adjacent cells.
#pragma once

#include "spaces/items/item_space.h"
#include "spaces/items/sequences.h"

namespace exemplars {

// It borrows the arrays of `strings`.
std::unique_ptr<ItemPanel> createLevenshteinPanel(Context& context,
                                                  const Sequences<Symbol>& strings, ItemList items);

}  // namespace exemplars
