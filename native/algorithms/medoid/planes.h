// Exact distance rows, and the supporting planes that they give. The energy is convex in x,
// so with g a subgradient at the anchor a, and w₀ the weight of the points that lie on a,
//
//   E(x) ≥ E(a) + g·(x − a) + w₀·dist(x, a).
//
// This holds for haversine too, since the arc is a convex, increasing function of the chord.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "metrics/chunk.h"

namespace exemplars {

// Sums over all rows for each anchor, with weights that add up to 1.
struct RowSums {
  Array<double> energies;
  Matrix<double> descents;          // −g
  Array<double> coincidentWeights;  // w₀
  // Euclidean only, for the geometric median: Σ w / dist, and the nearest row of weight above 0.
  Array<double> inverseDistanceSums;
  Candidate nearest{0, kInfinity};

  void merge(const RowSums& other);
  EXEMPLARS_FIELDS(energies, descents, coincidentWeights, inverseDistanceSums, nearest)
};

struct DistanceRowPass {
  using Result = RowSums;
  enum class Output { kEnergies, kPlanes, kPlanesAndNearest };

  MetricTransform transform;
  Matrix<double> anchors;  // Points, one to a row.
  Output output;

  RowSums operator()(const Block& block) const;
  EXEMPLARS_FIELDS(transform, anchors, output)
};

struct Planes {
  Matrix<double> anchors;
  RowSums sums;

  // Raises the bound of each point of the chunk.
  void raiseBounds(const Chunk& chunk, PerRow& bounds) const;
  // The highest of these planes' bounds for each row.
  Array<double> computeBounds(Context& context, const MetricTransform& transform,
                              const Points& rows) const;
  EXEMPLARS_FIELDS(anchors, sums)
};

}  // namespace exemplars
