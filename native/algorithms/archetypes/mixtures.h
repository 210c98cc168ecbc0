// The A step for the rows of a working set.
#pragma once

#include "algorithms/archetypes/hull.h"
#include "algorithms/archetypes/working_set.h"

namespace exemplars::archetypes {

// Each row's last projection on the hull, which is the warm start of its next.
struct Mixtures {
  // A longer support is truncated to this size.
  static constexpr Index kMaxSize = 63;

  Matrix<Vertex> supports;  // Each row is a count, then that many archetypes.
  Matrix<double> shares;    // Their shares.
  Array<double> squaredDistances;

  // Keeps the supports, so k must not decrease.
  void resize(const WorkingSet& set, Index k);
};

struct EvaluationOptions {
  double expectedRss;  // Errors that are negligible relative to it are accepted. 0 if unknown.
  double minBatchRss;  // See ArchetypeTuning.
  Index rowCount;      // The leading rows of the set, among which are all that have weight.
};

// Projects the rows on the hull, and updates `mixtures`.
QuadraticModel evaluateHull(Context& context, const WorkingSet& set, const Hull& hull,
                            const EvaluationOptions& options, Mixtures& mixtures);

}  // namespace exemplars::archetypes
