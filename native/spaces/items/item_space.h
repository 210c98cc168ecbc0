// Items that are not numeric rows, under a symmetric distance that native code computes. A metric
// implements createPanel(); distance rows, tiles and every search are built on that.
#pragma once

#include <memory>

#include "spaces/space.h"

namespace exemplars {

using ItemList = std::span<const Index>;

inline constexpr Index kMaxPanelSize = 128;

// A few items, laid out so that one other item is compared with all of them at once.
class ItemPanel {
 public:
  virtual ~ItemPanel() = default;

  // Sets out[i·size + j] to the distance between others[i] and item j of the panel's `size`.
  // Thread-safe, and uses one thread.
  virtual void computeDistances(Context& context, ItemList others, double* out) const = 0;
};

// A filter for range queries of one radius.
class RangeIndex {
 public:
  virtual ~RangeIndex() = default;

  // Appends every item within the radius of `item`, and perhaps others. It may repeat items.
  virtual void findCandidates(Context& context, Index item, std::vector<Index>& out) const = 0;
};

class ItemSpace : public Space {
 public:
  // What a request says of its items, whatever the metric.
  struct Shape {
    Index size;
    const double* weights;  // Null when every item weighs 1.
    double pairCost;        // The nanoseconds of a typical distance, within a factor of ten.
  };

  // `items` has 1 to panelSize() entries. The panel does not borrow that list.
  virtual std::unique_ptr<ItemPanel> createPanel(Context& context, ItemList items) const = 0;

  // As createPanel(), for lower bounds that cost much less than the distances. Null if it has none.
  virtual std::unique_ptr<ItemPanel> createBoundPanel(Context&, ItemList /*items*/) const {
    return nullptr;
  }

  // May replace out[i] by a lower bound on Σ weight(j)·distance(items[i], j) over all j of `items`,
  // which holds after rounding and takes about linear time in all.
  virtual void boundDistanceSums(Context&, ItemList /*items*/, double* /*out*/) const {}

  // Null if no filter is faster than computing every distance.
  virtual std::unique_ptr<RangeIndex> createRangeIndex(Context&, double /*radius*/) const {
    return nullptr;
  }

  // Part of a distance row, on one thread. By default it builds panels of the targets.
  virtual void computeDistances(Context& context, Index from, ItemList targets, double* out) const;

  double computeRow(Context& context, Index from, double* out) const final;
  void computePartialRow(Context& context, Index from, ItemList targets, double* out) const final;

  double getWeight(Index item) const { return traits().weights ? traits().weights[item] : 1; }
  double pairCost() const { return pairCost_; }
  // A multiple of 16, up to kMaxPanelSize. Long items take smaller panels.
  Index panelSize() const;
  // The nanoseconds of one distance of computeDistances(), which reuses no panel.
  double getRowPairCost() const;
  // How many distances make a task of a parallel loop.
  Index getTaskPairCount() const;

 protected:
  ItemSpace(const Shape& shape, bool hasTriangleInequality);

 private:
  double pairCost_;
};

// Null unless `space` is an ItemSpace.
inline const ItemSpace* asItemSpace(const Space& space) {
  return dynamic_cast<const ItemSpace*>(&space);
}

}  // namespace exemplars
