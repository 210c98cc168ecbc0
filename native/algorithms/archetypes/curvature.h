// The Gauss-Newton model of the RSS once the mixtures are minimised out (Kaufman, "A variable
// projection method for solving separable nonlinear least squares problems", 1975):
//
//   a step D adds  Σ w·|P·Dᵀa|²,  where P projects on the normal space of the row's face.
//
// The B step takes P for the identity. Where faces span most of the data's variation, that
// overstates the cost of most steps by orders of magnitude, and alternation stalls.
#pragma once

#include "algorithms/archetypes/hull.h"
#include "algorithms/archetypes/tuning.h"

namespace exemplars::archetypes {

// Σ w·a_j·a_l·P over some rows, for each pair of archetypes j >= l.
class Curvature {
 public:
  // It has a d × d block for each pair of archetypes, so it only pays for narrow data.
  static bool isAffordable(Index k, Index columns, const ArchetypeTuning& tuning);

  Curvature(const Matrix<double>& archetypes, Index columns);

  void add(std::span<const Vertex> support, const double* shares, double weight);
  void merge(const Curvature& later);
  void unpackBlocks();  // Call it after the last add() or merge().

  // out += factor·(this curvature applied to `step`)
  void apply(const Matrix<double>& step, double factor, Matrix<double>& out) const;

  // Σ w·a·aᵀ, which is never below the curvature.
  const Matrix<double>& bound() const { return bound_; }

 private:
  void computeNormalProjector(std::span<const Vertex> support);

  const Matrix<double>& archetypes_;  // Read only by add().
  Index columns_;
  Matrix<double> bound_;
  Matrix<double> triangles_;  // A row for each pair: the lower triangle of its symmetric block.
  // The same as full blocks, stacked vertically and divided by their entries of bound_. Reading
  // them bounds the speed of apply(), and their rounding error is far below the minimum damping.
  Matrix<float> blocks_;
  Matrix<double> axes_;  // Scratch space, as is projector_.
  Vector<double> projector_;
};

}  // namespace exemplars::archetypes
