// Two lower bounds on the Euclidean energy of every point, from one pass about a centre c.
//
// Write y = x_j − c, r = |y|, τ = r² + s² for any s > 0, δ = x − c, t = |δ − y|², and
// M = Σ w·y·yᵀ / τ^1.5. Then
//
//   curvature   E(x) ≥ E(c) − δ·Σ w·y / r + (|δ|²·tr M − δᵀMδ) / (2·√(1 + |δ|² / 3s²))
//   moment      E(x) ≥ (Σ w·t / √τ)^1.5 / (Σ w·t² / τ^1.5)^0.5, by Hölder's inequality.
//
// The first is tight near c, where the medoid is in low dimensions. The second is tight when t is
// nearly proportional to τ, as in high dimensions. docs/medoids.md derives both.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "metrics/chunk.h"

namespace exemplars {

// In fewer dimensions, the moment bound is always below the curvature bound near the medoid.
inline constexpr Index kMinMomentDimensions = 5;

// Sums over all rows, with weights that add up to 1. With m = w / τ^1.5:
struct Moments {
  double energy = 0;                    // E(c)
  double coincidentWeight = 0;          // The weight at c.
  double m0 = 0, m2 = 0, m4 = 0;        // Σ m, Σ m·r² = tr M, Σ m·r⁴
  Array<double> descent{}, m1{}, m3{};  // Σ w·y / r, Σ m·y, Σ m·r²·y
  Matrix<float> gram{};                 // s·M, whose entries are at most 1.
  double squaredResidual = 0;           // Of the quantization of the vectors that make up `gram`.

  void merge(const Moments& other);
  EXEMPLARS_FIELDS(energy, coincidentWeight, m0, m2, m4, descent, m1, m3, gram, squaredResidual)
};

struct MomentPass {
  using Result = Moments;

  MetricTransform transform;
  Array<double> centre;
  double softening;  // s
  Index rowsPerBlock;

  Index blockRows(Index) const { return rowsPerBlock; }
  Moments operator()(const Block& block) const;
  EXEMPLARS_FIELDS(transform, centre, softening, rowsPerBlock)
};

struct Expansion {
  Array<double> centre;
  double softening;
  Moments moments;   // With `gram` folded into a triangle.
  double formError;  // The float32 error in uᵀMu, for a unit vector u.
  double maxForm;    // An upper bound on uᵀMu.

  static Expansion create(Context& context, const Dataset& data, const MetricTransform& transform,
                          Array<double> centre, double softening);

  // The terms of the bounds for each point, besides its quadratic form uᵀMu, with u = δ / |δ|.
  struct Terms {
    PerRow squares{}, descents{}, m1{}, m3{};  // |δ|², and δ times each of those vectors.
  };

  Terms computeTerms(const Chunk& chunk) const;
  // Both bounds decrease in the form, so `forms` may be overestimates.
  PerRow computeBounds(const Terms& terms, const PerRow& forms) const;
  // A narrow chunk's forms, which cost no more than its terms.
  PerRow computeNarrowForms(const Chunk& chunk, const Terms& terms) const;
  EXEMPLARS_FIELDS(centre, softening, moments, formError, maxForm)
};

// Decides from a small sample whether to compute an expansion, and about which centre.
std::optional<Expansion> expandIfProfitable(Context& context, const Dataset& data,
                                            const MetricTransform& transform, const Query& query);

// In rows of a tile: d/2 for the matrix, up to as much for the forms, and the other sums.
constexpr double estimateExpansionCost(Index dimensions) { return dimensions + 120.0; }

// An expansion about the candidates near row `bestRow`, unless most form another cluster. In
// clustered data, the first centre lies between the clusters, where its bounds cannot separate the
// members of one cluster.
Expansion expandNearRow(Context& context, const Dataset& data, const MetricTransform& transform,
                        const MedoidTuning& tuning, std::span<const Candidate> candidates,
                        Index bestRow);

}  // namespace exemplars
