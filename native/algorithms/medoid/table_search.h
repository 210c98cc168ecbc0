// The medoid of a table of mixed and missing cells.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "spaces/space.h"

namespace exemplars {

// Exact energies from sums by column. Returns false, having done nothing, unless the space is a
// table whose distance is such a sum, and the candidates are enough to pay for sorting.
bool searchByColumnSums(Context& context, const Space& space, const Query& query, Ranking& ranking);

// As findMedoids(). In a query without candidates, those of findDefaultCandidates() rank first.
Medoids findDefaultMedoids(Context& context, const Space& space, Query query);

}  // namespace exemplars
