#include "spaces/items/item_tiles.h"

#include "spaces/items/item_space.h"
#include "spaces/space_tiles.h"
#include "spaces/strip_sweep.h"

namespace exemplars::tiles {
namespace {

// Up to this size (64 MB), the first sweep over a quarter of all pairs computes each pair once and
// keeps it, unless a distance takes fewer nanoseconds than kMinCachedPairCost.
constexpr Index kMaxMatrixItems = 4096;
constexpr double kMinCachedPairCost = 8;
// Fewer sources would leave most lanes of a panel empty, so the targets fill them instead.
constexpr Index kMinPanelSources = 8;
// The products of coordinates that sweepStrips() assumes for one nanosecond.
constexpr double kProductsPerNanosecond = 4;

class ItemTiles final : public TileSource {
 public:
  ItemTiles(Context& context, const ItemSpace& space)
      : TileSource(space.size(),
                   space.traits().hasTriangleInequality ? Triangle::kDistance : Triangle::kNothing),
        space_(space),
        scale_(findTileScale(context, space)) {}

  void sweep(Context& context, const Sweep& sweep, TileVisitor visit) const override {
    const Index sourceCount = std::ssize(sweep.sources);
    if (sourceCount == 0) return;
    if (matrix_.size() == 0 && size() <= kMaxMatrixItems &&
        space_.pairCost() >= kMinCachedPairCost &&
        4 * sourceCount * std::ssize(sweep.targets) >= size() * size()) {
      fillMatrix(context);
    }
    if (matrix_.size() > 0) return sweepMatrix(context, sweep, visit);
    if (sourceCount < kMinPanelSources) return sweepRows(context, sweep, visit);
    sweepPanels(context, sweep, visit);
  }

 private:
  // The distances from one strip to the panel that was needed last.
  struct StripDistances {
    Index panel = -1;
    double values[kStripSize * kMaxPanelSize];
  };

  template <class LoadStrip>
  static void run(Context& context, const Sweep& sweep, double pairCost, const LoadStrip& loadStrip,
                  TileVisitor visit) {
    sweepStrips<double, kGroupSize>(context, sweep, std::ssize(sweep.sources),
                                    static_cast<Index>(kProductsPerNanosecond * pairCost),
                                    loadStrip, visit);
  }

  ItemList getPanelItems(ItemList items, Index panel) const {
    const Index first = panel * space_.panelSize();
    return items.subspan(first, std::min(space_.panelSize(), std::ssize(items) - first));
  }

  void sweepMatrix(Context& context, const Sweep& sweep, TileVisitor visit) const {
    const auto loadStrip = [&](ItemList targets) {
      return [&, targets](Index first, Index count, double* out, Index stride) {
        for (const Index target : targets) {
          for (Index j = 0; j < count; ++j) out[j] = matrix_(target, sweep.sources[first + j]);
          out += stride;
        }
      };
    };
    run(context, sweep, 1, loadStrip, visit);
  }

  void sweepRows(Context& context, const Sweep& sweep, TileVisitor visit) const {
    const auto loadStrip = [&](ItemList targets) {
      return [&, targets](Index first, Index count, double* out, Index stride) {
        double row[kStripSize];
        for (Index j = 0; j < count; ++j) {
          space_.computeDistances(context, sweep.sources[first + j], targets, row);
          for (Index i = 0; i < std::ssize(targets); ++i) out[i * stride + j] = row[i] * scale_;
        }
      };
    };
    run(context, sweep, space_.getRowPairCost(), loadStrip, visit);
  }

  void sweepPanels(Context& context, const Sweep& sweep, TileVisitor visit) const {
    const Index panelSize = space_.panelSize();
    std::vector<std::unique_ptr<ItemPanel>> panels(ceilDiv(std::ssize(sweep.sources), panelSize));
    context.parallelFor(std::ssize(panels), [&](Index panel, int) {
      panels[panel] = space_.createPanel(context, getPanelItems(sweep.sources, panel));
    });
    const auto loadStrip = [&](ItemList targets) {
      return [&, targets, strip = std::unique_ptr<StripDistances>(new StripDistances)](
                 Index first, Index count, double* out, Index stride) {
        for (Index source = first; source < first + count;) {
          const Index panel = source / panelSize, lane = source % panelSize;
          if (std::exchange(strip->panel, panel) != panel)
            panels[panel]->computeDistances(context, targets, strip->values);
          const Index width = std::ssize(getPanelItems(sweep.sources, panel));
          const Index length = std::min(width - lane, first + count - source);
          const double scale = scale_;
          for (Index i = 0; i < std::ssize(targets); ++i) {
            const double* row = strip->values + i * width + lane;
            std::transform(row, row + length, out + i * stride + (source - first),
                           [=](double distance) { return distance * scale; });
          }
          source += length;
        }
      };
    };
    run(context, sweep, space_.pairCost(), loadStrip, visit);
  }

  // Each panel fills its columns from its own first row on, and their mirror image.
  void fillMatrix(Context& context) const {
    context.reserveMemory(1.0 * sizeof(float) * size() * size(), "a matrix of all pairs");
    Matrix<float> matrix(size(), size());
    const Items all = createIndexRange(size());
    for (Index index = 0; index < ceilDiv(size(), space_.panelSize()); ++index) {
      const ItemList items = getPanelItems(all, index), others = ItemList(all).subspan(items[0]);
      const auto panel = space_.createPanel(context, items);
      context.parallelForRanges(std::ssize(others), kGroupSize, [&](Index first, Index count) {
        double distances[kGroupSize * kMaxPanelSize];
        panel->computeDistances(context, others.subspan(first, count), distances);
        const double* next = distances;
        for (const Index other : others.subspan(first, count)) {
          for (const Index item : items) {
            const auto value = static_cast<float>(std::min<double>(kMaxDistance, *next++ * scale_));
            if (item <= other) matrix(other, item) = matrix(item, other) = value;
          }
        }
      });
    }
    matrix_ = std::move(matrix);
  }

  const ItemSpace& space_;
  double scale_;
  mutable Matrix<float> matrix_;
};

}  // namespace

std::unique_ptr<TileSource> createTileSource(Context& context, const Space& space) {
  if (const ItemSpace* items = asItemSpace(space))
    return std::make_unique<ItemTiles>(context, *items);
  return std::make_unique<SpaceTiles>(context, space);
}

}  // namespace exemplars::tiles
