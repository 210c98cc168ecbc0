// Exact float64 costs between items that are all both clients and sites.
#pragma once

#include <memory>

#include "algorithms/kmedoids/bound/cost_source.h"
#include "metrics/transform.h"
#include "spaces/space.h"

namespace exemplars::kmedoids {

// In the working units of the space or transform.
class ItemCosts : public CostSource {
 public:
  double getMaxCost(Index client) const final { return weights_[client] > 0 ? kInfinity : 0; }

  // Turns a sum of costs into the caller's units.
  virtual double unscale(double loss) const = 0;

 protected:
  // `weights` is null for weights of 1.
  ItemCosts(Index size, const double* weights, Index batchSize);

  std::vector<double> weights_;
};

// Both borrow their arguments.
std::unique_ptr<ItemCosts> createItemCosts(const Space& space);
std::unique_ptr<ItemCosts> createItemCosts(Context& context, const MetricTransform& transform,
                                           const Points& rows);

}  // namespace exemplars::kmedoids
