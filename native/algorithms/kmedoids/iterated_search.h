// Finds good medoids for the costs in memory: swaps until none improves, and spends what effort is
// allowed on escaping that local optimum.
#pragma once

#include "algorithms/kmedoids/checkpoint.h"
#include "algorithms/kmedoids/constraints.h"
#include "algorithms/kmedoids/cost_matrix.h"
#include "algorithms/kmedoids/tuning.h"
#include "core/random.h"

namespace exemplars::kmedoids {

// All limits are for each of the chains that run side by side.
struct SearchBudget {
  Index work = 0;         // In links visited.
  Index maxFailures = 0;  // In forced swaps since the last improvement.
  double minAnnealingFills =
      0;  // Annealing gets at least the work of filling the table this often.
  double temperature = 0;
  double relaxationWork = 0;  // In pairs visited; see relaxed_search.h.
};

// Starts from the items `medoids`, which must be among the candidates, and ends where no swap
// improves.
Items searchIterated(Context& context, const CostMatrix& costs, const Items& medoids,
                     const Constraints& constraints, SearchBudget budget, const Tuning& tuning,
                     Random& random, const CheckpointSaver& saveCheckpoint = ignoreCheckpoint);

}  // namespace exemplars::kmedoids
