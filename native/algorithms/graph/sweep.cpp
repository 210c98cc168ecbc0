#include "algorithms/graph/sweep.h"

#include "spaces/graph/node_heap.h"

namespace exemplars::graph {
namespace {

template <class T>
EIGEN_ALWAYS_INLINE DistanceBatch<T> computeStep(const Step<T>& step,
                                                 const DistanceBatch<T>* rows) {
  const auto via = [&](int input) { return rows[step.inputs[input]] + step.lengths[input]; };
  return via(0).min(via(1)).min(via(2).min(via(3)));
}

// If kIsSeeded, the slots already hold upper bounds; otherwise their contents are ignored.
template <bool kIsSeeded, class T>
void runSteps(CancellationPoller& poller, std::span<const Step<T>> steps, DistanceBatch<T>* rows) {
  constexpr std::size_t kChunkSize = 4096;
  for (std::size_t first = 0; first < steps.size(); first += kChunkSize) {
    const auto chunk = steps.subspan(first, std::min(kChunkSize, steps.size() - first));
    poller.poll(chunk.size());
    for (const Step<T>& step : chunk) {
      const DistanceBatch<T> minimum = computeStep(step, rows);
      if constexpr (kIsSeeded) {
        rows[step.slot] = rows[step.slot].min(minimum);
      } else {
        rows[step.slot] = minimum;
      }
    }
  }
}

}  // namespace

template <class T>
void Sweep<T>::start(Context& context, const Hierarchy<T>& hierarchy,
                     std::span<const SlotLocation> sources, int orientation,
                     const GraphTuning& tuning, std::span<const T> limits) {
  CancellationPoller poller(context);
  resetOverlay(poller, hierarchy);
  hierarchy_ = &hierarchy;
  orientation_ = orientation;
  for (int lane = 0; lane < kBatchSize; ++lane) {
    searchCellUpward(poller, sources[std::min<Index>(lane, sources.size() - 1)], lane);
  }
  searchOverlayUpward(poller);
  if (!runBellmanFord(poller, tuning, limits)) runDijkstra(poller);
  if (!limits.empty()) return sweepReachedOverlay(poller);
  runSteps<true, T>(poller, hierarchy.overlaySteps[orientation], overlay_.data());
}

template <class T>
void Sweep<T>::resetOverlay(CancellationPoller& poller, const Hierarchy<T>& hierarchy) {
  const DistanceBatch<T> unreachable = DistanceBatch<T>::Constant(kUnreachable<T>);
  if (std::exchange(isSparse_, false) && hierarchy_ == &hierarchy) {
    for (auto flag = isDirty_.begin();
         (flag = std::find(flag, isDirty_.end(), 1)) != isDirty_.end(); ++flag)
      overlay_[flag - isDirty_.begin()] = unreachable;
  } else {
    poller.assign(overlay_, hierarchy.overlaySize, unreachable);
  }
  isDirty_.assign(hierarchy.overlaySize, false);
}

// Skips the steps whose inputs the search of the core did not reach.
template <class T>
void Sweep<T>::sweepReachedOverlay(CancellationPoller& poller) {
  std::uint8_t* const isReached = isDirty_.data();
  DistanceBatch<T>* const rows = overlay_.data();
  for (Index slot = 0; slot < hierarchy_->coreSize(); ++slot)
    isReached[slot] = rows[slot].minCoeff() < kUnreachable<T>;
  for (const Step<T>& step : hierarchy_->overlaySteps[orientation_]) {
    const auto [a, b, c, d] = step.inputs;
    if (!(isReached[a] | isReached[b] | isReached[c] | isReached[d])) continue;
    poller.poll();
    rows[step.slot] = rows[step.slot].min(computeStep(step, rows));
    isReached[step.slot] = true;
  }
  isSparse_ = true;
}

// An upward search runs the reverse orientation's downward steps in reverse order.
template <class T>
void Sweep<T>::searchCellUpward(CancellationPoller& poller, SlotLocation source, int lane) {
  const Cell<T>& cell = hierarchy_->cells[source.cell];
  const auto& steps = cell.steps[hierarchy_->reverseOrientation(orientation_)];
  std::vector<T> distances(cell.slotCount(), kUnreachable<T>);
  distances[source.slot] = 0;
  poller.poll(steps.size());
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    const T distance = distances[step->slot];
    if (distance == kUnreachable<T>) continue;
    for (int input = 0; input < Step<T>::kInputCount; ++input) {
      T& inputDistance = distances[step->inputs[input]];
      inputDistance = std::min(inputDistance, distance + step->lengths[input]);
    }
  }
  upwardSearches_[lane].cell = source.cell;
  upwardSearches_[lane].distances.clear();
  for (Index slot = 0; slot <= source.slot; ++slot) {
    if (distances[slot] == kUnreachable<T>) continue;
    if (slot < std::ssize(cell.overlaySlots)) {
      overlay_[cell.overlaySlots[slot]][lane] = distances[slot];
      isDirty_[cell.overlaySlots[slot]] = true;
    } else {
      upwardSearches_[lane].distances.emplace_back(slot, distances[slot]);
    }
  }
}

template <class T>
void Sweep<T>::searchOverlayUpward(CancellationPoller& poller) {
  const auto& steps = hierarchy_->overlaySteps[hierarchy_->reverseOrientation(orientation_)];
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (!isDirty_[step->slot]) continue;
    poller.poll();
    const DistanceBatch<T> distances = overlay_[step->slot];
    for (int input = 0; input < Step<T>::kInputCount; ++input) {
      isDirty_[step->inputs[input]] |=
          relax(overlay_[step->inputs[input]], distances, step->lengths[input]);
    }
  }
}

// Alternates its direction through the core's BFS order. Returns whether it converged.
template <class T>
bool Sweep<T>::runBellmanFord(CancellationPoller& poller, const GraphTuning& tuning,
                              std::span<const T> limits) {
  const Index size = hierarchy_->coreSize();
  const int orientation = orientation_;
  DistanceBatch<T>* const rows = overlay_.data();
  std::uint8_t* const isDirty = isDirty_.data();
  for (Index pass = 0, scans = 0;
       pass < tuning.maxBellmanFordPasses && scans <= tuning.maxBellmanFordScans * size; ++pass) {
    const Index scansBefore = scans;
    for (Index step = 0; step < size; ++step) {
      const Index slot = pass % 2 ? step : size - 1 - step;
      if (!isDirty[slot]) continue;
      isDirty[slot] = false;
      ++scans;
      const DistanceBatch<T> distances = rows[slot];
      if (!limits.empty() && distances.minCoeff() > limits[slot]) continue;
      const auto edges = hierarchy_->getCoreEdges(slot);
      poller.poll(edges.size());
      for (const Edge<T>& edge : edges)
        isDirty[edge.to] |= relax(rows[edge.to], distances, edge.length[orientation]);
    }
    if (scans == scansBefore) return true;
  }
  return false;
}

// A node's key is the minimum of its changed lanes. Each scan settles at least one lane.
template <class T>
void Sweep<T>::runDijkstra(CancellationPoller& poller) {
  std::vector<T> keys(hierarchy_->coreSize(), kUnreachable<T>);
  NodeHeap<T> heap;
  const auto enqueue = [&](Node slot, T key) {
    if (key < keys[slot]) heap.push(keys[slot] = key, slot);
  };
  for (Node slot = 0; slot < std::ssize(keys); ++slot) {
    poller.poll();
    if (isDirty_[slot]) enqueue(slot, overlay_[slot].minCoeff());
  }
  while (!heap.empty()) {
    const auto [key, slot] = heap.pop();
    if (key != keys[slot]) continue;
    keys[slot] = kUnreachable<T>;
    poller.poll(hierarchy_->getCoreEdges(slot).size());
    for (const Edge<T>& edge : hierarchy_->getCoreEdges(slot)) {
      DistanceBatch<T>& row = overlay_[edge.to];
      const DistanceBatch<T> previous = row;
      if (!relax(row, overlay_[slot], edge.length[orientation_])) continue;
      enqueue(edge.to, (row < previous).select(row, kUnreachable<T>).minCoeff());
    }
  }
}

// A path from outside the cell enters it through one of its overlay slots.
template <class T>
T Sweep<T>::computeCellBound(Index cell) const {
  for (const UpwardSearch& search : upwardSearches_) {
    if (search.cell == cell) return 0;
  }
  DistanceBatch<T> bounds = DistanceBatch<T>::Constant(kUnreachable<T>);
  for (const std::int32_t slot : hierarchy_->cells[cell].overlaySlots) {
    if (!isSparse_ || isDirty_[slot]) bounds = bounds.min(overlay_[slot]);
  }
  return bounds.minCoeff();
}

template <class T>
void Sweep<T>::sweepCell(Context& context, Index index, std::vector<DistanceBatch<T>>& rows) const {
  CancellationPoller poller(context);
  const Cell<T>& cell = hierarchy_->cells[index];
  if (std::ssize(rows) < cell.slotCount()) rows.resize(cell.slotCount());
  const auto interior =
      std::transform(cell.overlaySlots.begin(), cell.overlaySlots.end(), rows.begin(),
                     [&](std::int32_t slot) { return overlay_[slot]; });
  bool isSeeded = false;
  for (int lane = 0; lane < kBatchSize; ++lane) {
    if (upwardSearches_[lane].cell != index) continue;
    if (!isSeeded)
      std::fill(interior, rows.begin() + cell.slotCount(),
                DistanceBatch<T>::Constant(kUnreachable<T>));
    isSeeded = true;
    for (const auto& [slot, distance] : upwardSearches_[lane].distances)
      rows[slot][lane] = distance;
  }
  (isSeeded ? runSteps<true, T> : runSteps<false, T>)(poller, cell.steps[orientation_],
                                                      rows.data());
}

template class Sweep<float>;
template class Sweep<double>;

}  // namespace exemplars::graph
