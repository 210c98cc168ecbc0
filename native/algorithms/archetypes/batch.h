// The A step for many rows that each have a warm start, on inner products alone.
//
// SimplexSolver is bound by the latency of one row's dependent operations, and by branches on the
// size of its support. Here rows are queued by that size. A round solves the affine problem of each
// queued row, with one row in each SIMD lane, and then either removes the most negative share or
// adds the archetype of steepest descent. Rows that this does not finish go to SimplexSolver.
#pragma once

#include "algorithms/archetypes/mixtures.h"

namespace exemplars::archetypes {

// As evaluateHull(), for at most Mixtures::kMaxSize archetypes. It computes no residuals, so the
// error of a squared distance is about 1e-16 of the squared norms.
QuadraticModel evaluateInBatches(Context& context, const WorkingSet& set, const Hull& hull,
                                 Index rowCount, Mixtures& mixtures);

}  // namespace exemplars::archetypes
