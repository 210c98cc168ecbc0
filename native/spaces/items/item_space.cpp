#include "spaces/items/item_space.h"

#include "core/summary.h"
#include "spaces/tiles.h"

namespace exemplars {
namespace {

constexpr double kTaskNanoseconds = 1e5;
// Above this pairCost, a full panel would outgrow the cache.
constexpr double kMaxFullPanelCost = 1000;
// The least that adding an item to a panel takes, in nanoseconds.
constexpr double kPanelEntryCost = 30;

}  // namespace

ItemSpace::ItemSpace(const Shape& shape, bool hasTriangleInequality)
    : Space({shape.size, shape.weights, computeTotalWeight(shape.weights, shape.size), true,
             hasTriangleInequality}),
      pairCost_(std::max(shape.pairCost, 1.0)) {}

Index ItemSpace::panelSize() const {
  return pairCost_ > kMaxFullPanelCost ? tiles::kGroupSize : kMaxPanelSize;
}

double ItemSpace::getRowPairCost() const { return 1.5 * pairCost_ + kPanelEntryCost; }

Index ItemSpace::getTaskPairCount() const {
  return 1 + static_cast<Index>(kTaskNanoseconds / pairCost_);
}

void ItemSpace::computeDistances(Context& context, Index from, ItemList targets,
                                 double* out) const {
  for (Index first = 0; first < std::ssize(targets); first += panelSize()) {
    const Index count = std::min(panelSize(), std::ssize(targets) - first);
    createPanel(context, targets.subspan(first, count))
        ->computeDistances(context, {&from, 1}, out + first);
  }
}

double ItemSpace::computeRow(Context& context, Index from, double* out) const {
  computePartialRow(context, from, tiles::createIndexRange(size()), out);
  return computeWeightedMean(out);
}

void ItemSpace::computePartialRow(Context& context, Index from, ItemList targets,
                                  double* out) const {
  // Most results of a range query hold only its own item.
  if (targets.size() == 1 && targets[0] == from) {
    out[0] = 0;
    return;
  }
  const auto count = 1 + static_cast<Index>(kTaskNanoseconds / getRowPairCost());
  context.parallelForRanges(
      std::ssize(targets), roundUp(count, panelSize()), [&](Index first, Index length) {
        computeDistances(context, from, targets.subspan(first, length), out + first);
      });
}

}  // namespace exemplars
