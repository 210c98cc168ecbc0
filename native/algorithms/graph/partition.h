// Partitions a contracted graph into compact cells of about equal size.
#pragma once

#include "algorithms/graph/contraction.h"

namespace exemplars::graph {

struct Partition {
  int cellCount = 0;
  std::vector<std::int16_t> cellIndices;
  // The overlay is the core, and every node that upward edges reach from a contracted node of
  // another cell. The distances to a cell's other nodes depend only on those to the overlay.
  std::vector<std::uint8_t> isInOverlay;
};

template <class T>
Partition partitionGraph(Context& context, DynamicGraph<T>& graph, const Contraction& contraction,
                         const GraphTuning& tuning);

}  // namespace exemplars::graph
