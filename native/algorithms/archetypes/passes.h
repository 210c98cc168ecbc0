// The solver's pass over all rows. It evaluates a fit, finds candidate sources for the archetypes,
// and draws the next working set, in which rows with large residuals are oversampled.
#pragma once

#include "algorithms/archetypes/extremes.h"
#include "algorithms/archetypes/hull.h"
#include "core/priority_sample.h"
#include "core/standardizer.h"

namespace exemplars::archetypes {

struct SampledRow {
  Index index;
  double weight, importance;
  EXEMPLARS_FIELDS(index, weight, importance)
};

struct Evaluation {
  QuadraticModel quadratic;
  Extremes extremes;
  PrioritySample<SampledRow> sample;
  PrioritySample<SampledRow> furthest;  // From the hull, with weight 0: candidate archetypes.
  EXEMPLARS_FIELDS(quadratic, extremes, sample, furthest)

  void merge(const Evaluation& later) {
    quadratic.merge(later.quadratic);
    extremes.merge(later.extremes);
    sample.merge(later.sample);
    furthest.merge(later.furthest);
  }
};

struct EvaluationPass {
  using Result = Evaluation;

  Standardizer scaler;
  Hull hull;
  ExtremeQuery query;      // May be empty.
  Index sampleSize = 0;    // May be 0.
  Index furthestSize = 0;  // Likewise.
  double expectedRss = 1;  // Normalizes the residuals in the importance.
  double meanSquare = 1;   // The mean squared norm of the scaled rows.
  std::uint64_t seed = 0;
  double residualFraction = 0, distanceFraction = 0, minBatchRss = 0;  // See ArchetypeTuning.
  EXEMPLARS_FIELDS(scaler, hull, query, sampleSize, furthestSize, expectedRss, meanSquare, seed,
                   residualFraction, distanceFraction, minBatchRss)

  Index blockRows(Index columns) const;
  Evaluation operator()(const Block& block) const;
};

// The query alone, which is several times cheaper.
struct ExtremesPass {
  using Result = Extremes;

  Standardizer scaler;
  ExtremeQuery query;
  EXEMPLARS_FIELDS(scaler, query)

  Extremes operator()(const Block& block) const;
};

}  // namespace exemplars::archetypes
