#include "spaces/items/nearest_items.h"

namespace exemplars {

void findNearestItems(Context& context, const ItemSpace& space, ItemList queries,
                      ItemList references, std::int32_t* positions, double* distances) {
  std::fill_n(distances, queries.size(), kInfinity);
  const Index step = ceilDiv(space.getTaskPairCount(), space.panelSize());
  for (Index offset = 0; offset < std::ssize(references); offset += space.panelSize()) {
    const Index width = std::min(space.panelSize(), std::ssize(references) - offset);
    const auto panel = space.createPanel(context, references.subspan(offset, width));
    context.parallelForRanges(std::ssize(queries), step, [&](Index first, Index count) {
      Matrix<double> rows(count, width);
      panel->computeDistances(context, queries.subspan(first, count), rows.data());
      for (Index i = 0; i < count; ++i) {
        const double *row = &rows(i, 0), *nearest = std::min_element(row, row + width);
        if (!(*nearest < distances[first + i])) continue;
        distances[first + i] = *nearest;
        positions[first + i] = static_cast<std::int32_t>(offset + (nearest - row));
      }
    });
  }
}

}  // namespace exemplars
