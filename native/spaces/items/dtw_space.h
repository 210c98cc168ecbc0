#pragma once

#include "spaces/items/dtw_bounds.h"
#include "spaces/items/item_space.h"

namespace exemplars {

// Series under dynamic time warping, as dtw_panel.h defines it. That breaks the triangle
// inequality, so only lower bounds prune.
class DtwSpace final : public ItemSpace {
 public:
  // A `window` of at least the greatest length constrains no path.
  DtwSpace(Context& context, const Shape& shape, const Sequences<double>& series, Index window)
      : ItemSpace(shape, false),
        series_(series),
        window_(window),
        bounds_(context, series, window) {}

  std::unique_ptr<ItemPanel> createPanel(Context& context, ItemList items) const override;
  std::unique_ptr<ItemPanel> createBoundPanel(Context& context, ItemList items) const override;
  std::unique_ptr<RangeIndex> createRangeIndex(Context& context, double radius) const override;

 private:
  Sequences<double> series_;
  Index window_;
  DtwBounds bounds_;
};

}  // namespace exemplars
