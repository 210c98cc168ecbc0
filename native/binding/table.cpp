#include "binding/items.h"
#include "spaces/items/table_space.h"

namespace exemplars {
namespace {

// Reads NativeTable of lib/data/item-metrics/tables/pack.ts. TypeScript allocated its arrays, so no
// caller can change them.
ItemSpaceMaker readTable(const Arguments& items, const ItemSpace::Shape& shape) {
  const auto weights = items.getArray<double>("columnWeights");
  const Index width = std::ssize(weights);
  const auto values = items.getArray<double>("values", width * shape.size);
  const auto scales = items.getArray<double>("scales", width);
  const auto isCategorical = items.getArray<std::uint8_t>("isCategorical", width);
  const auto hasMissing = items.getArray<std::uint8_t>("hasMissing", width);
  Table table{{},
              items.getBoolean("isEuclidean"),
              items.getNumber("factor"),
              items.getNumber("disjointDistance"),
              std::nullopt};
  if (items.has("minCompleteness")) table.minCompleteness = items.getNumber("minCompleteness");
  for (Index c = 0; c < width; ++c) {
    if (weights[c] == 0) continue;
    table.columns.push_back({values.data() + c * shape.size, weights[c], scales[c],
                             isCategorical[c] != 0, hasMissing[c] != 0});
  }
  return [=](Context&) { return std::make_unique<TableSpace>(shape, table); };
}

const ItemSpaceExport tableExport("table", readTable);

}  // namespace
}  // namespace exemplars
