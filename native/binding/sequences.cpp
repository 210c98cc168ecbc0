// Reads the strings, sets and series that lib/data/item-metrics packs.
#include "binding/items.h"
#include "core/error.h"
#include "spaces/items/dtw_space.h"
#include "spaces/items/jaccard_space.h"
#include "spaces/items/levenshtein_space.h"

namespace exemplars {
namespace {

template <class T>
Sequences<T> readSequences(const Arguments& items, Index size) {
  const auto offsets = items.getArray<std::int32_t>("offsets", size + 1);
  return {items.getArray<T>("values", offsets[size]), offsets};
}

ItemSpaceMaker readStrings(const Arguments& items, const ItemSpace::Shape& shape) {
  return [shape, strings = readSequences<Symbol>(items, shape.size)](Context&) {
    return std::make_unique<LevenshteinSpace>(shape, strings);
  };
}

ItemSpaceMaker readTokenSets(const Arguments& items, const ItemSpace::Shape& shape) {
  return [shape, sets = readSequences<Symbol>(items, shape.size),
          tokenCount = items.getInteger("tokenCount")](Context&) {
    return createTokenSetSpace(shape, sets, tokenCount);
  };
}

ItemSpaceMaker readBitSets(const Arguments& items, const ItemSpace::Shape& shape) {
  const Points rows = items.getPoints("points");
  if (rows.dtype != DType::kBit || rows.rows != shape.size)
    throw Error("ERR_INTERNAL", "points is not one row of bits for each item");
  return [=](Context& context) { return createBitSetSpace(context, shape, rows); };
}

ItemSpaceMaker readSeries(const Arguments& items, const ItemSpace::Shape& shape) {
  return [shape, series = readSequences<double>(items, shape.size),
          window = items.getInteger("window")](Context& context) {
    return std::make_unique<DtwSpace>(context, shape, series, window);
  };
}

const ItemSpaceExport stringsExport("strings", readStrings);
const ItemSpaceExport tokenSetsExport("tokenSets", readTokenSets);
const ItemSpaceExport bitSetsExport("bitSets", readBitSets);
const ItemSpaceExport seriesExport("series", readSeries);

}  // namespace
}  // namespace exemplars
