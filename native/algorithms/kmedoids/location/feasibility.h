// Whether any k sites can serve every client: quick tests, and then an exhaustive search.
#pragma once

#include "algorithms/kmedoids/capacitated/instance.h"
#include "algorithms/kmedoids/capacitated/tuning.h"
#include "core/random.h"

namespace exemplars::kmedoids {

// Throws Infeasible for a client that no candidate can take. `maxCapacities` is as in Reachability,
// or empty if every pair is reachable.
void validateClients(const capacitated::Model& model, const std::vector<double>& maxCapacities);

// Replaces the smallest of `sites` by the largest candidates until they can hold the total demand.
// Throws Infeasible if none can.
void raiseTotalCapacity(const capacitated::Model& model, tiles::Items& sites);

// All candidates against all clients. Sites are then positions among the candidates.
capacitated::Instance createFullInstance(Context& context, const capacitated::Model& model);

struct FeasibilityResult {
  std::optional<capacitated::Allocation> allocation{};  // Its sites are items; it has no loss.
  bool isProvenInfeasible = false;
};

// `sites` can hold the total demand. A problem that is too large or too hard gets neither answer.
FeasibilityResult searchFeasible(Context& context, const capacitated::Model& model,
                                 const tiles::Items& sites,
                                 const capacitated::CapacityTuning& tuning, Random random);

}  // namespace exemplars::kmedoids
