// Chooses the candidates that a round of exact swaps will consider. Every candidate's best swap is
// estimated on a few probes from each cluster, as in OneBatchPAM (de Mathelin et al., 2025), but
// the estimate only makes the shortlist.
#pragma once

#include "algorithms/kmedoids/problem.h"

namespace exemplars::kmedoids {

// About `count` candidates and the present medoids, in the embedding's order.
Items selectSwapCandidates(const Problem& problem, const Assignment& assignment, Index count,
                           Random& random);

}  // namespace exemplars::kmedoids
