// A contraction hierarchy laid out for sweeps, in three levels: core, overlay and cells. A slot is
// a node's index in its level's distance array. Slots are in topological order of downward arcs.
#pragma once

#include <array>

#include "algorithms/graph/partition.h"
#include "algorithms/graph/tree_folding.h"

namespace exemplars::graph {

// Relaxes the downward arcs from `inputs` to `slot`. A fixed arity avoids a mispredicted branch per
// node; a node of higher degree takes several steps.
template <class T>
struct Step {
  static constexpr int kInputCount = 4;

  std::int32_t slot;
  std::int32_t inputs[kInputCount];
  T lengths[kInputCount];
};

// The steps of the overlay or of a cell, by orientation.
template <class T>
using DownwardSteps = std::array<std::vector<Step<T>>, 2>;

// Its slots hold ghosts (overlay nodes of other cells), its overlay nodes, then its interior nodes.
template <class T>
struct Cell {
  std::vector<std::int32_t> overlaySlots;  // Of its first slots.
  Index ghostCount = 0;
  std::vector<Node> nodes;  // Of its slots after the ghosts.
  std::vector<double> weights;
  DownwardSteps<T> steps;

  Index slotCount() const { return ghostCount + std::ssize(nodes); }
};

template <class T>
struct Hierarchy {
  // Folds, contracts and partitions the graph.
  Hierarchy(Context& context, const SearchProblem& problem);

  Index coreSize() const { return std::ssize(coreOffsets) - 1; }
  std::span<const Edge<T>> getCoreEdges(Index slot) const {
    return {coreEdges.data() + coreOffsets[slot], coreEdges.data() + coreOffsets[slot + 1]};
  }

  // Orientation 0 follows the arcs and 1 their transpose. An undirected graph has only 0.
  int reverseOrientation(int orientation) const {
    return isDirected ? 1 - orientation : orientation;
  }

  bool isDirected;
  TreeFolding folding;
  std::vector<Index> coreOffsets{0};
  std::vector<Edge<T>> coreEdges;
  Index overlaySize = 0;  // The core takes its first slots.
  DownwardSteps<T> overlaySteps;
  std::vector<Cell<T>> cells;
};

}  // namespace exemplars::graph
