#pragma once

#include "spaces/items/item_space.h"

namespace exemplars {

// Some items of a space, as a space of their own. It borrows its arguments.
class ItemSubspace final : public ItemSpace {
 public:
  // `weights` has the parent's weight of each member, or is null if those are all 1.
  ItemSubspace(const ItemSpace& parent, ItemList members, const double* weights);

  std::unique_ptr<ItemPanel> createPanel(Context& context, ItemList items) const override;
  std::unique_ptr<ItemPanel> createBoundPanel(Context& context, ItemList items) const override;
  void boundDistanceSums(Context& context, ItemList items, double* out) const override;
  void computeDistances(Context& context, Index from, ItemList targets, double* out) const override;

  const ItemSpace& parent() const { return parent_; }
  ItemList members() const { return members_; }

 private:
  const ItemSpace& parent_;
  ItemList members_;
};

}  // namespace exemplars
