// Runs the solver's passes over all rows, and builds working sets from their results.
#pragma once

#include "algorithms/archetypes/descent.h"
#include "algorithms/archetypes/passes.h"

namespace exemplars::archetypes {

// `size`, limited by the memory that a sample may use.
Index clampSampleSize(const Problem& problem, Index size);

// Whether the data set is at most twice as large as a sample of `size` rows, and fits in one.
bool shouldUseAllRows(const Problem& problem, Index size);

// A coreset and the sources of `fit`, for use before any residuals are known.
WorkingSet drawCoresetSet(const Problem& problem, Index size, const Fit& fit, std::uint64_t seed);

// One pass. With sizes of 0 it only evaluates the fit.
Evaluation evaluateAllRows(const Problem& problem, const Solution& solution, Index sampleSize = 0,
                           Index furthestSize = 0, std::uint64_t seed = 0);

// The evaluation's sample truncated to `size`, its extreme rows, and the sources of `optima`.
WorkingSet loadSample(const Problem& problem, const Evaluation& evaluation, Index size,
                      std::span<const Solution> optima);

// One pass for the rows that move each archetype towards its target. Returns them and the sources
// of `fit`, or nothing if there are no such rows.
std::optional<WorkingSet> findCandidates(const Problem& problem, const Fit& fit,
                                         const Matrix<double>& targets);

}  // namespace exemplars::archetypes
