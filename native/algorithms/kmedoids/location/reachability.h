// Unreachable pairs, which a space holds as kInfinity. The searches take finite distances, so they
// see a penalty in their place: one unserved client then costs more than any feasible solution.
#pragma once

#include "algorithms/kmedoids/capacitated/instance.h"

namespace exemplars::kmedoids {

// Reads, and so validates, every row.
bool hasUnreachablePairs(Context& context, const Space& space);

// For each item, over the candidates that reach it. Both are -1 if none does.
struct Reachability {
  std::vector<double> maxDistances, maxCapacities;
};

Reachability scanReachability(Context& context, const capacitated::Model& model);

// A power of two above twice the loss of any feasible solution.
double computePenalty(const capacitated::Model& model, const Reachability& reachability);

// It borrows the model, whose penalty is set.
class PenalizedSpace final : public Space {
 public:
  explicit PenalizedSpace(const capacitated::Model& model);

  double computeRow(Context& context, Index from, double* out) const override;
  double computeColumn(Context& context, Index to, double* out) const override;
  void computePartialRow(Context& context, Index from, std::span<const Index> targets,
                         double* out) const override;

 private:
  double replaceInfinity(double distance, Index to) const {
    return distance < kInfinity ? distance : penalties_[to];
  }

  const Space& space_;
  std::vector<double> penalties_;  // For each item, as a distance.
};

}  // namespace exemplars::kmedoids
