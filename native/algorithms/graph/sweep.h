// The distances from a batch of sources to every node: an upward search, a search of the core, and
// a linear downward sweep. After Delling, Goldberg, Nowatzyk and Werneck, "PHAST" (2011).
#pragma once

#include "algorithms/graph/hierarchy.h"
#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {

struct SlotLocation {
  std::int32_t cell, slot;
};

template <class T>
class Sweep {
 public:
  // Computes the distances to the overlay. Unused lanes repeat the last source. If `limits` has an
  // entry for each core slot, a path that exceeds one there may be missed, which overestimates.
  void start(Context& context, const Hierarchy<T>& hierarchy, std::span<const SlotLocation> sources,
             int orientation, const GraphTuning& tuning, std::span<const T> limits = {});

  // A lower bound on the distance from every source to every node of a cell.
  T computeCellBound(Index cell) const;

  // Sets rows[slot] to the distances to each slot of a cell.
  void sweepCell(Context& context, Index cell, std::vector<DistanceBatch<T>>& rows) const;

 private:
  // The interior nodes of its cell that one source's upward search reached.
  struct UpwardSearch {
    Index cell;
    std::vector<std::pair<Index, T>> distances;  // By slot.
  };

  void resetOverlay(CancellationPoller& poller, const Hierarchy<T>& hierarchy);
  void searchCellUpward(CancellationPoller& poller, SlotLocation source, int lane);
  void searchOverlayUpward(CancellationPoller& poller);
  bool runBellmanFord(CancellationPoller& poller, const GraphTuning& tuning,
                      std::span<const T> limits);
  void runDijkstra(CancellationPoller& poller);
  void sweepReachedOverlay(CancellationPoller& poller);

  const Hierarchy<T>* hierarchy_ = nullptr;
  int orientation_ = 0;
  UpwardSearch upwardSearches_[kBatchSize];
  std::vector<DistanceBatch<T>> overlay_;
  std::vector<std::uint8_t> isDirty_;  // Overlay slots whose arcs need relaxing.
  // Set by a start() with limits. `isDirty_` then marks every overlay slot with a finite distance.
  bool isSparse_ = false;
};

}  // namespace exemplars::graph
