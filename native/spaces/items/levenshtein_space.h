#pragma once

#include "spaces/items/item_space.h"
#include "spaces/items/sequences.h"

namespace exemplars {

// Strings of code points, under the least number of insertions, deletions and substitutions.
class LevenshteinSpace final : public ItemSpace {
 public:
  LevenshteinSpace(const Shape& shape, const Sequences<Symbol>& strings)
      : ItemSpace(shape, true), strings_(strings) {}

  std::unique_ptr<ItemPanel> createPanel(Context& context, ItemList items) const override;
  void boundDistanceSums(Context& context, ItemList items, double* out) const override;
  std::unique_ptr<RangeIndex> createRangeIndex(Context& context, double radius) const override;

 private:
  Sequences<Symbol> strings_;
};

}  // namespace exemplars
