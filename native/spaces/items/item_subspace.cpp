#include "spaces/items/item_subspace.h"

namespace exemplars {
namespace {

std::vector<Index> toParentItems(ItemList members, ItemList items) {
  std::vector<Index> result(items.size());
  std::ranges::transform(items, result.begin(), [&](Index item) { return members[item]; });
  return result;
}

class SubspacePanel final : public ItemPanel {
 public:
  SubspacePanel(std::unique_ptr<ItemPanel> parent, ItemList members)
      : parent_(std::move(parent)), members_(members) {}

  void computeDistances(Context& context, ItemList others, double* out) const override {
    parent_->computeDistances(context, toParentItems(members_, others), out);
  }

 private:
  std::unique_ptr<ItemPanel> parent_;
  ItemList members_;
};

}  // namespace

ItemSubspace::ItemSubspace(const ItemSpace& parent, ItemList members, const double* weights)
    : ItemSpace({std::ssize(members), weights, parent.pairCost()},
                parent.traits().hasTriangleInequality),
      parent_(parent),
      members_(members) {}

std::unique_ptr<ItemPanel> ItemSubspace::createPanel(Context& context, ItemList items) const {
  return std::make_unique<SubspacePanel>(
      parent_.createPanel(context, toParentItems(members_, items)), members_);
}

std::unique_ptr<ItemPanel> ItemSubspace::createBoundPanel(Context& context, ItemList items) const {
  auto panel = parent_.createBoundPanel(context, toParentItems(members_, items));
  return panel ? std::make_unique<SubspacePanel>(std::move(panel), members_) : nullptr;
}

void ItemSubspace::boundDistanceSums(Context& context, ItemList items, double* out) const {
  parent_.boundDistanceSums(context, toParentItems(members_, items), out);
}

void ItemSubspace::computeDistances(Context& context, Index from, ItemList targets,
                                    double* out) const {
  parent_.computeDistances(context, members_[from], toParentItems(members_, targets), out);
}

}  // namespace exemplars
