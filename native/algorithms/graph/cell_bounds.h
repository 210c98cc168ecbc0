// Lower bounds on energies from a round of distance rows. If M(i, c) is the mean distance from
// source i to cell c, whose fraction of the weight is w(c), then, on directed graphs too,
//
//   E(j) ≥ Σ_c w(c) · max_i (M(i, c) − dist(i, j)).
//
// With one cell this is trimed's bound (Newling and Fleuret, 2017). With many, each cell uses the
// source that is best for it. The legs of a round trip are bounded separately and added.
#pragma once

#include <span>

#include "algorithms/graph/distance_batch.h"

namespace exemplars::graph {

// A round's sweeps are listed batch by batch, with the legs of each together. Below, `distances`
// holds those from the sources to one node, by sweep.
template <class T>
class CellBounds {
 public:
  CellBounds(const std::vector<double>& cellWeights, double totalWeight, int legCount);

  // Takes a round's weighted sums of distances, at [cell * sweepCount + sweep].
  void setRound(std::span<const DistanceBatch<double>> sums);

  double getEnergy(int batch, int lane) const;
  double computeTrimedBound(const DistanceBatch<T>* distances) const;
  double computeCellBound(const DistanceBatch<T>* distances) const;

 private:
  int legCount_;
  Index cellCount_;
  double totalWeight_;
  Array<double> weights_;                        // Of the cells, padded to whole vectors.
  std::vector<DistanceBatch<double>> energies_;  // By sweep.
  std::vector<DistanceBatch<T>> means_;          // By batch of cells, then sweep, then source.
};

}  // namespace exemplars::graph
