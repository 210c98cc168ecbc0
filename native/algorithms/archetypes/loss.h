// The RSS of a working set as a function of the archetypes. It caches each row's last support as
// the warm start of its next projection.
#pragma once

#include "algorithms/archetypes/curvature.h"
#include "algorithms/archetypes/mixtures.h"

namespace exemplars::archetypes {

class Loss {
 public:
  explicit Loss(const WorkingSet& set) : set_(&set) {}

  const WorkingSet& set() const { return *set_; }

  QuadraticModel evaluate(Context& context, const Matrix<double>& archetypes);

  // Uses the mixtures of the last evaluate().
  Curvature computeCurvature(Context& context, const Matrix<double>& archetypes) const;

  // Adds the linear term that makes the sample's RSS and gradient at `archetypes` equal those of
  // all rows, so only its curvature is an estimate (as in SVRG: Johnson and Zhang, 2013).
  void calibrate(Context& context, const Matrix<double>& archetypes, const QuadraticModel& exact);

  // Each row's squared distance from the hull, including rows of weight 0.
  Array<double> computeSquaredDistances(Context& context, const Matrix<double>& archetypes);

  // The increase in RSS from removing each archetype, with the others fixed. It is estimated
  // from the last mixtures.
  Array<double> estimateRemovalLosses(Context& context, const Matrix<double>& archetypes) const;

 private:
  struct WeightedRow {
    Index position;
    double weight;
  };

  // Updates mixtures_, and returns the model without the correction.
  QuadraticModel project(Context& context, const Matrix<double>& archetypes, Index rowCount);

  std::vector<WeightedRow> sampleByLeverage(Index k, double rowsPerArchetype) const;

  const WorkingSet* set_;
  double lastRss_ = 0;  // Sets the precision of the next projections.
  Mixtures mixtures_;

  Matrix<double> correction_, correctionOrigin_;
  double offset_ = 0;
};

}  // namespace exemplars::archetypes
