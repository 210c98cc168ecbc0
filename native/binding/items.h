// How an adapter exports a metric of items, which lib/data/item-metrics packs:
//
//   ItemSpaceMaker readThings(const Arguments& items, const ItemSpace::Shape& shape) {
//     return [=, values = items.getArray<double>("values")](Context& context) {
//       return std::make_unique<ThingSpace>(context, shape, values);
//     };
//   }
//   const ItemSpaceExport thingsExport("things", readThings);
#pragma once

#include "binding/task.h"
#include "spaces/items/item_space.h"

namespace exemplars {

// Runs inside the job.
using ItemSpaceMaker = std::function<std::unique_ptr<ItemSpace>(Context&)>;

struct ItemSpaceExport {
  // Runs on the event loop, so it only reads arguments.
  using Read = ItemSpaceMaker (*)(const Arguments& items, const ItemSpace::Shape& shape);

  ItemSpaceExport(std::string_view name, Read read);
};

// Reads `items`, `size` and `weights` of a request.
ItemSpaceMaker readItemSpace(const Arguments& in);

// The time of that many distances between the request's `items`, or 0 if it has none.
double estimateItemSeconds(const Arguments& in, double pairCount);

}  // namespace exemplars
