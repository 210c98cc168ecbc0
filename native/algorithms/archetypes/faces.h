// The B step, by block coordinate descent: projects each archetype's least-squares target on the
// convex hull of the rows. Each archetype has a few candidate rows around its face of the hull, and
// one product with all rows finds the missing ones (column generation). The projection is exact,
// except for diffuse rows (see tuning.h), whose faces are too large to factorize in every step.
#pragma once

#include "algorithms/archetypes/extremes.h"
#include "algorithms/archetypes/qr_simplex.h"
#include "algorithms/archetypes/working_set.h"

namespace exemplars::archetypes {

class Faces {
 public:
  // The set must contain every source of `fit`.
  Faces(Context& context, const WorkingSet& set, const Fit& fit);

  // Reduces -2·<negativeGradient, D> + <D, hessian·D>, where D is the change in `fit`. Without
  // `findRows` it uses only the current candidates.
  void step(Fit& fit, Matrix<double> negativeGradient, const Matrix<double>& hessian,
            bool findRows = true);

  // Moves each archetype to the point of the hull that is nearest to its target.
  void projectTargets(Fit& fit, const Matrix<double>& targets);

  // Later steps accept errors that are negligible relative to this RSS. It is 0 at first.
  void setExpectedRss(double rss) { expectedRss_ = rss; }

  // Discards the candidates outside the support, if there are many.
  void pruneCandidates();

  // For each archetype, its target in the last step minus its projection.
  const Matrix<double>& projectionResiduals() const { return projectionResiduals_; }

  bool usedCoordinateDescent() const { return usedCoordinateDescent_; }

 private:
  struct Face {
    std::vector<Index> candidates;  // Positions in the set.
    Matrix<double> gram;
    Index gramSize = 0;           // The leading candidates that `gram` covers.
    std::vector<Vertex> support;  // Positions among the candidates.
  };

  void sweep(Fit& fit, Matrix<double>& negativeGradient, const Matrix<double>& hessian);
  void project(Index j, const Matrix<double>& target, Fit& fit);
  bool usesCoordinateDescent(Index j, const Fit& fit) const;
  void approachTarget(Index j, const Matrix<double>& target, Fit& fit);
  void setMixture(Index j, std::span<const Vertex> support, std::span<const double> weights,
                  Fit& fit) const;
  void addExtremes(const Fit& fit);
  void extendGram(Face& face) const;

  Context& context_;
  const WorkingSet& set_;
  std::vector<Face> faces_;
  Matrix<double> projectionResiduals_;
  double expectedRss_ = 0;
  SimplexSolver solver_;
  QrSimplexSolver qrSolver_;
  std::vector<const double*> candidateRows_;
  std::vector<double> products_, squaredNorms_;
  std::vector<bool> isSource_;  // By position. All false between calls.
  bool usedCoordinateDescent_ = false;
};

}  // namespace exemplars::archetypes
