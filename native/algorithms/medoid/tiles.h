// Energies from tiled products, as lower bounds with a relative error of about d·10⁻⁷. They
// leave only near-ties for exact distance rows.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "metrics/transform.h"

namespace exemplars {

// Sums the distances from every row to a few of them.
struct TilePass {
  struct Result {
    Array<double> energies;
    void merge(const Result& other) { energies += other.energies; }
    EXEMPLARS_FIELDS(energies)
  };

  MetricTransform transform;
  Matrix<double> rows;

  Index blockRows(Index) const;
  Result operator()(const Block& block) const;
  EXEMPLARS_FIELDS(transform, rows)
};

// Raises each candidate's bound. For most of the rows in memory, symmetry halves the work.
void raiseBoundsByTiles(Context& context, const Dataset& data, const MetricTransform& transform,
                        std::vector<Candidate>& candidates, Ranking& ranking);

// The same for the Euclidean norm, from all pairs of rows quantized to int8 or int16.
template <class Element>
void raiseBoundsByIntegerTiles(Context& context, const Points& rows,
                               const MetricTransform& transform, std::span<Candidate> candidates);

// The same for the maximum norm, from coordinates quantized to bytes, of which a vector holds four
// times as many as of floats. Coordinates are clamped to `radius` from the centre, which only
// shortens distances. The bounds are low by about 1% of `radius`.
void raiseBoundsByByteTiles(Context& context, const Points& rows, const MetricTransform& transform,
                            double radius, std::span<Candidate> candidates);

}  // namespace exemplars
