#include "binding/items.h"

#include "core/error.h"
#include "spaces/items/item_subspace.h"
#include "spaces/items/nearest_items.h"
#include "spaces/items/table_space.h"
#include "spaces/tiles.h"

namespace exemplars {
namespace {

// Never destroyed, as Export's registry is not.
std::map<std::string_view, ItemSpaceExport::Read>& getItemSpaceRegistry() {
  static auto& registry = *new std::map<std::string_view, ItemSpaceExport::Read>;
  return registry;
}

// The last `medoidCount` items are a model's. Finds the nearest of them for each other item, or
// with `isReversed` the nearest other item for each of them.
Task prepareNearestItems(const Arguments& in) {
  const Index size = in.getInteger("size"), medoidCount = in.getInteger("medoidCount");
  if (medoidCount < 1 || medoidCount >= size)
    throw Error("ERR_INTERNAL", "medoidCount is out of range");
  const bool isReversed = in.getBoolean("isReversed");
  const Index inputCount = size - medoidCount, queryCount = isReversed ? medoidCount : inputCount;
  const auto labels = in.getOutputArray<std::int32_t>("labels", queryCount);
  const auto distances = in.getOutputArray<double>("distances", queryCount);
  return {estimateItemSeconds(in, inputCount * (medoidCount + 8.0)),
          [=, makeSpace = readItemSpace(in)](Context& context) {
            const std::vector<Index> all = tiles::createIndexRange(size);
            ItemList queries = ItemList(all).first(inputCount);
            ItemList references = ItemList(all).last(medoidCount);
            if (isReversed) std::swap(queries, references);
            const auto space = makeSpace(context);
            // A nearly empty row is near the medoids of several clusters, so it must not replace
            // one.
            const std::vector<Index> candidates =
                isReversed ? findDefaultCandidates(
                                 context, ItemSubspace(*space, references, nullptr), medoidCount)
                           : std::vector<Index>{};
            if (!candidates.empty()) references = candidates;
            findNearestItems(context, *space, queries, references, labels.data(), distances.data());
            for (std::int32_t& label : labels.first(candidates.empty() ? 0 : queryCount))
              label = static_cast<std::int32_t>(candidates[label]);
            return Record{};
          }};
}

Task prepareItemDistances(const Arguments& in) {
  const Index size = in.getInteger("size");
  const std::vector<Index> sources = in.getIndices("from", size);
  const auto output = in.getOutputArray<double>("distances", std::ssize(sources) * size);
  return {estimateItemSeconds(in, 8.0 * output.size()),
          [=, makeSpace = readItemSpace(in)](Context& context) {
            const auto space = makeSpace(context);
            context.parallelFor(std::ssize(sources), [&](Index source, int) {
              space->computeRow(context, sources[source], &output[source * size]);
            });
            return Record{};
          }};
}

const Export nearestItemsExport("nearestItems", prepareNearestItems);
const Export itemDistancesExport("itemDistances", prepareItemDistances);

}  // namespace

ItemSpaceExport::ItemSpaceExport(std::string_view name, Read read) {
  getItemSpaceRegistry().emplace(name, read);
}

ItemSpaceMaker readItemSpace(const Arguments& in) {
  const Arguments items = in.getObject("items");
  const Index size = in.getInteger("size");
  const auto read = items.getEnum<ItemSpaceExport::Read>("space", getItemSpaceRegistry());
  return read(items,
              {size, in.getArray<double>("weights", size).data(), items.getNumber("pairCost")});
}

double estimateItemSeconds(const Arguments& in, double pairCount) {
  return in.has("items") ? 1e-9 * pairCount * in.getObject("items").getNumber("pairCost") : 0;
}

}  // namespace exemplars
