// The result of one fit under constraints, with its exact labels and score.
#pragma once

#include "algorithms/kmedoids/capacitated/instance.h"
#include "algorithms/kmedoids/labels.h"
#include "algorithms/kmedoids/problem.h"

namespace exemplars::kmedoids {

struct Placement {
  Fit fit;
  std::optional<double> lowerBound{};
  // For each item. One that no medoid reaches has the label -1 and an infinite distance.
  std::vector<std::int32_t> labels{};
  std::vector<double> distances{};
  Score score{};

  // The first of the model's clients that its medoid does not reach, or -1.
  Index findUnservedClient(const capacitated::Model& model) const;
};

// The model's clients go to their sites in `allocation`, which has the medoids in any order. Other
// items, and all of them if it has no sites, go to their nearest medoid.
Placement createPlacement(Context& context, const capacitated::Model& model, Fit fit,
                          const capacitated::Allocation& allocation = {});

}  // namespace exemplars::kmedoids
