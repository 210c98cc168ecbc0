// Range queries under edit distance, by Pass-Join (Li, Deng, Wang and Feng, 2011). Each string is
// split into radius + 1 segments, of which that many edits leave one intact and barely shifted.
#pragma once

#include "spaces/items/item_space.h"
#include "spaces/items/sequences.h"

namespace exemplars {

// Null if the radius needs more look-ups than there are strings. It borrows their arrays.
std::unique_ptr<RangeIndex> createSegmentIndex(Context& context, const Sequences<Symbol>& strings,
                                               double radius);

}  // namespace exemplars
