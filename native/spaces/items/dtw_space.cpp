#include "spaces/items/dtw_space.h"

#include "spaces/items/dtw_panel.h"

namespace exemplars {
namespace {

// In narrower bands, the bounds of all pairs cost about as much as they save.
constexpr Index kMinBoundedBandWidth = 12;

class DtwBoundPanel final : public ItemPanel {
 public:
  DtwBoundPanel(const DtwBounds& bounds, ItemList items)
      : bounds_(bounds), items_(items.begin(), items.end()) {}

  void computeDistances(Context& context, ItemList others, double* out) const override {
    for (const Index other : others) {
      context.throwIfCancelled();
      for (const Index item : items_) *out++ = bounds_.boundByEnvelopes(item, other);
    }
  }

 private:
  const DtwBounds& bounds_;
  std::vector<Index> items_;
};

class DtwBoundFilter final : public RangeIndex {
 public:
  DtwBoundFilter(const DtwBounds& bounds, Index size, double radius)
      : bounds_(bounds), size_(size), radius_(radius) {}

  void findCandidates(Context& context, Index item, std::vector<Index>& out) const override {
    for (Index other = 0; other < size_; ++other) {
      if (bounds_.boundByExtremes(item, other) > radius_) continue;
      context.throwIfCancelled();
      if (bounds_.boundByEnvelopes(item, other) <= radius_) out.push_back(other);
    }
  }

 private:
  const DtwBounds& bounds_;
  Index size_;
  double radius_;
};

}  // namespace

std::unique_ptr<ItemPanel> DtwSpace::createPanel(Context&, ItemList items) const {
  return createDtwPanel(series_, window_, items);
}

std::unique_ptr<ItemPanel> DtwSpace::createBoundPanel(Context&, ItemList items) const {
  const Index meanLength = std::ssize(series_.values) / size();
  if (std::min(2 * window_ + 1, meanLength) < kMinBoundedBandWidth) return nullptr;
  return std::make_unique<DtwBoundPanel>(bounds_, items);
}

std::unique_ptr<RangeIndex> DtwSpace::createRangeIndex(Context&, double radius) const {
  return std::make_unique<DtwBoundFilter>(bounds_, size(), radius);
}

}  // namespace exemplars
