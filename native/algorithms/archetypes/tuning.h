// The parameters of the archetype solver's heuristics. docs/benchmarks/archetypes.md has ablations.
#pragma once

#include "core/fields.h"
#include "core/types.h"

namespace exemplars::archetypes {

struct ArchetypeTuning {
  // Samples. Larger ones estimate the loss better, and make each step slower.
  Index initialRowFactor = 20;     // The first sample has this many rows times (k + 15).
  Index searchRowFactor = 50;      // The search starts with this many rows times (k + 20).
  Index refineRowFactor = 100;     // The refinement starts with this many rows times (k + 20).
  double residualFraction = 0.5;   // Drawn by residual, which is best for the current fit.
  double distanceFraction = 0.25;  // Drawn by distance from the mean; the rest is drawn by weight.
  Index meanRowsPerColumn = 64;  // Up to this, k = 1 lists all rows; above, it finds d + 1 sources.

  // Candidate sources. More find a face in fewer steps, and make each projection slower.
  Index newCandidates = 4;            // Added to each face in a step.
  Index passCandidates = 24;          // Added to each face in a pass over all rows.
  Index spareCandidates = 12;         // Unused candidates that a face retains.
  double projectionTolerance = 1e-4;  // The relative gain at which projecting `init` stops.
  Index maxProjectionPasses = 12;     // Passes that look for the sources of `init`.

  // Fractions of the largest squared norm. Above them, inner products alone resolve the RSS.
  double minBatchRss = 1e-7;   // The A step solves rows in batches.
  double minGramRss = 1e-6;    // The search of wide rows runs on a factor of their Gram matrix,
  double gramRowFactor = 100;  // up to this many rows for each archetype and descent.

  // Diffuse rows are wide, and their fit leaves most of the variance unexplained, as with
  // embeddings. They are nearly orthogonal, archetypes mix many of them, and optima differ little.
  Index minDiffuseColumns = 40;
  double minDiffuseRss = 0.5;
  Index minCoordinateSources = 6;   // From this size, a face is solved by coordinate descent,
  Index coordinateCandidates = 16;  // and gains this many candidates in a step.
  double effortFactor = 1;          // Scales their search, times explained / unexplained variance.

  // Alternating steps. Less damping gives longer steps, of which more are rejected.
  double momentum = 1;                              // Scales Nesterov's momentum.
  double dampingDecay = 0.97, dampingGrowth = 1.5;  // After an accepted and a rejected step.
  double minStepDamping = 0.1;                      // Its inverse is the longest step.
  Index alternatingWindow = 4;  // Steps over which progress is measured; momentum needs several.
  double firstSnapRss = 1e-8;   // Below this RSS, archetypes are tried at their heaviest sources,
  double snapInterval = 100;    // and again whenever the RSS has decreased by this factor.

  // Gauss-Newton steps, which cost about five alternating steps and converge in far fewer.
  Index maxNewtonColumns = 32, maxNewtonValues = 1 << 20;  // Limit the size of the curvature.
  double curvatureRowFactor = 32;  // It is estimated from this many rows for each archetype.
  Index minAlternatingSteps = 6;   // They start after this many steps, if two steps
  double stallRatio = 0.7;         // gain more than this fraction of the previous two.
  Index newtonWindow = 2;          // Steps over which progress is measured.
  double initialDamping = 0.01, minDamping = 1e-5, dampingFactor = 8;  // Levenberg-Marquardt.
  double goodGainRatio = 0.6, poorGainRatio = 0.25;  // Actual / predicted gain that adapts it.
  double innerStepFactor = 3, maxInnerSteps = 200;   // Steps on the model: factor / √damping.
  Index minInnerSteps = 16;                          // From here they stop if their first half
  double innerGainFraction = 0.9;                    // made this fraction of their gain.
  Index extrapolationPeriod = 12;  // Steps between line searches along the last half period.

  // Basin hopping. More trials find better optima, and take most of the time of a fit.
  double initialTolerance = 1e-2;     // Of the start, which only has to rank the residuals.
  Index archetypesPerExtraSeed = 32;  // Seeding adds 1 + k / this rows for each evaluation.
  double firstStageTrials = 6, secondStageTrials = 1;        // Without a gain, for each archetype.
  double firstStageSeconds = 0.6, secondStageSeconds = 0.5;  // Estimated limits on one core.
  double minTrials = 4;                          // Allowed in a stage whatever they cost.
  Index firstBatchSize = 2, laterBatchSize = 4;  // Parallel trials; more delay each acceptance.
  double trialTolerance = 1.5e-3;  // Resolves optima that differ by a fraction of a percent.
  Index maxTrialIterations = 100;  // Bounds the cost of a trial.
  double cutoffWindows = 2.5;      // A trial stops if it needs more windows to reach its cutoff.
  double minGain = 0.03, temperature = 0.3;  // A gain, and the mean loss accepted, in RSS / k.
  double removalRowFactor = 20;  // Rows for each archetype that estimate the loss of removing it.
  Index perturbationPeriod = 5;  // One pair of trials in this many perturbs.
  double reseedProbability = 0.25;  // For the other trials, instead of a relocation.
  double minStallFraction = 0.15;   // Perturbations need this fraction of stalled descents.
  // The size of a perturbation, as a fraction of the distance to a row. It grows after a trial that
  // returned to its start, and decays after any other.
  double initialPerturbation = 0.3, minPerturbation = 0.12, maxPerturbation = 0.6;
  double perturbationGrowth = 1.6, perturbationDecay = 0.85;
  Index maxBasins = 64;             // Known optima, near which a trial stops.
  Index minTrialsToStop = 10;       // The search stops after this many trials
  double returnFraction = 0.75;     // if this fraction of them returned to the start.
  Index maxOptima = 6;              // Optima that a larger sample ranks again,
  double maxRssRatio = 1.06;        // if their RSS is within this factor of the best.
  double duplicateDistance = 0.05;  // Archetypes match within this fraction of the squared spacing.

  // Refinement. Tighter tolerances save passes, and cost steps on the sample.
  double toleranceMargin = 0.2;  // Scales `tolerance`, since the last steps underestimate the gap.
  double gainFraction = 0.01, maxTolerance = 1e-3;  // Early tolerances, from the last pass's gain.
  double minSampleGainRatio = 0.5;  // Below this actual / predicted gain, the sample is doubled.

  // Archetypoids. Work is counted in projections of one row.
  Index swapCandidates = 24;    // Rows tried for an archetypoid in a round.
  double raceDeviations = 2.5;  // The standard errors of loss at which a swap is rejected.
  Index perturbationsPerArchetypoid = 15;  // Without a gain.
  double maxSwapBudget = 4e6, maxEnumerationWork = 5e6;

  // Bootstrap refits.
  double refitTrials = 3;        // Of the search, without a gain, for each archetype.
  double refitTolerance = 1e-5;  // A lower bound on their tolerance.

  bool isDiffuse(Index columns, double rss) const {
    return columns >= minDiffuseColumns && rss > minDiffuseRss;
  }

  EXEMPLARS_FIELDS(initialRowFactor, searchRowFactor, refineRowFactor, residualFraction,
                   distanceFraction, meanRowsPerColumn, newCandidates, passCandidates,
                   spareCandidates, projectionTolerance, maxProjectionPasses, minBatchRss,
                   minGramRss, gramRowFactor, minDiffuseColumns, minDiffuseRss,
                   minCoordinateSources, coordinateCandidates, effortFactor, momentum, dampingDecay,
                   dampingGrowth, minStepDamping, alternatingWindow, firstSnapRss, snapInterval,
                   maxNewtonColumns, maxNewtonValues, curvatureRowFactor, minAlternatingSteps,
                   stallRatio, newtonWindow, initialDamping, minDamping, dampingFactor,
                   goodGainRatio, poorGainRatio, innerStepFactor, maxInnerSteps, minInnerSteps,
                   innerGainFraction, extrapolationPeriod, initialTolerance, archetypesPerExtraSeed,
                   firstStageTrials, secondStageTrials, firstStageSeconds, secondStageSeconds,
                   minTrials, firstBatchSize, laterBatchSize, trialTolerance, maxTrialIterations,
                   cutoffWindows, minGain, temperature, removalRowFactor, perturbationPeriod,
                   reseedProbability, minStallFraction, initialPerturbation, minPerturbation,
                   maxPerturbation, perturbationGrowth, perturbationDecay, maxBasins,
                   minTrialsToStop, returnFraction, maxOptima, maxRssRatio, duplicateDistance,
                   toleranceMargin, gainFraction, maxTolerance, minSampleGainRatio, swapCandidates,
                   raceDeviations, perturbationsPerArchetypoid, maxSwapBudget, maxEnumerationWork,
                   refitTrials, refitTolerance)
};

}  // namespace exemplars::archetypes
