// The thresholds and heuristics of k-medoids. docs/benchmarks/k-medoids.md measures each.
#pragma once

#include "algorithms/kmedoids/bound/tuning.h"
#include "core/fields.h"
#include "core/types.h"

namespace exemplars::kmedoids {

struct Tuning : BoundTuning {
  // Up to this many values, float64 is as fast as float32, and keeps exact ties exact.
  Index maxExactValues = 1 << 13;
  // From this many dimensions on, a search with shortlists takes its distances from int16 products.
  Index minQuantizedDimensions = 64;
  // Up to this many clients × candidates, every swap is tried: of points, and of other items.
  double maxExhaustivePointPairs = 2048 * 2048, maxExhaustiveItemPairs = 4096 * 4096;
  // Every swap is also tried if the mean client shares its cluster with at most this many.
  double maxExhaustiveNeighbours = 48;
  // Up to this many pairs no cost is truncated, which lets the search move any medoid anywhere.
  double maxUntruncatedPairs = 1 << 20;
  // Costs are integers whose caps share a fixed range, so a cap far above the loss wastes their
  // precision. Leaving a cluster unassigned costs at most this many times the mean cluster's loss.
  double maxRemovalRatio = 64;

  // The first search samples at most this share of the clients. A larger sample is slower.
  double maxSampleShare = 0.3;
  // Its clients and candidates, in all and for each medoid.
  Index minSampleSize = 4096, sampleSizePerMedoid = 48;
  Index minSampleCandidates = 512, sampleCandidatesPerMedoid = 8;

  // Work on escaping local optima, for each pair of a client and a candidate.
  double workPerPair = 0.03;
  // Work stops growing here, since the optima of many clients differ little.
  double maxWork = 1.2e7;
  // Annealing: a higher temperature, as a share of one cluster's loss, needs more steps.
  double initialTemperature = 0.008;
  Index maxAnnealingSteps = 100;
  // The chains of the iterated search continue from the best of them this many times.
  Index epochCount = 4;
  // From this much work, and this many clients and medoids, 16 chains share the work instead of 2.
  // With fewer their swaps conflict, and two longer chains end lower.
  double minLongSearchWork = 2e6;
  Index minLongSearchClients = 1024, minLongSearchMedoids = 64;
  // From this many links on, the clients are split into shards that are updated in parallel.
  Index minShardedLinks = 1 << 18;

  // Tiles between distant clusters are skipped from this many dimensions and medoids on, if the
  // distances of all clients from the shortlist would take this many products.
  Index minPrunedDimensions = 6, minPrunedMedoids = 24;
  double minPrunedProducts = 0x1p32;
  // The share of the benefit of near candidates that the remaining tiles hold: in the costs, and in
  // the estimates for a shortlist.
  double costRecall = 0.98, probeRecall = 0.9;

  // Longer shortlists give a lower loss, and take longer.
  Index minShortlistSize = 320, shortlistSizePerMedoid = 24;
  // The shares that each cluster fills with the candidates nearest its medoid, whose profits are
  // too small to estimate, and with its most profitable.
  double nearestShare = 0.15, localShare = 0.35;
  // An outlier is this many times as far from its medoid as its cluster's mean. Outliers get probes
  // and shortlist entries of their own, since a sample by weight misses a rare cluster.
  double outlierRatio = 2;

  // Rows of at least this many columns use a dense matrix, of up to this many 16-bit costs.
  Index minDenseDimensions = 32, maxDenseCosts = 1 << 27;
  // 8 bits are tried before 16 on this many rows. On fewer, rounding errors do not average out.
  Index minInt8Rows = 512;
  // On more rows of real data the sparse search is faster, and more of it is parallel.
  Index maxDenseRows = 1 << 14;
  // The candidates that each round of column generation selects, in all and for each medoid.
  Index minColumnsPerRound = 128, columnsPerMedoid = 10;
  // This many rounds also look in the clusters that each medoid's strongest rival would have.
  Index rivalRounds = 2;
  // Column generation ends once a round lowers the loss by less than this share.
  double columnTolerance = 5e-4;
  // Larger clusters get more search: one sweep of annealing, and one more start of column
  // generation, for each so many rows in the mean cluster.
  Index clusterRowsPerSweep = 50, clusterRowsPerStart = 400;
  double denseTemperature = 0.02;

  // Above this many rows a coreset is used, since swaps on all rows take 0.5 to 2 kB a row.
  Index maxSwapRows = 1 << 16;
  // The most values that are copied into memory, for a coreset or from a file (64 MB).
  Index maxGatheredValues = 1 << 23;
  // A larger coreset gives a lower loss, and takes longer.
  Index minCoresetSize = 8192, coresetSizePerMedoid = 100;
  // Narrow rows are cheap, and their local optima differ by less than a small sample's error, so a
  // coreset has at least this many values, up to four times its minimum size.
  Index minCoresetValues = 1 << 17;
  // With more anchors than medoids, the clusters that compete for the last one have exact weights.
  Index anchorsPerMedoid = 3;
  // A fit whose loss is this many times below its coreset's reference may depend on undersampled
  // rows, so the coreset is drawn again around that fit.
  double maxReferenceRatio = 4;
  // In many dimensions good medoids are a few central rows, which a coreset lacks, and alternation
  // stops at once, since each cluster forms around its medoid. So where the first shortlists differ
  // from the medoids by this share of the loss, swaps among them come first.
  double minSpreadToSwap = 5e-3;

  // In a refit, a swap must gain this share of the mean distance for each client that it relabels.
  double relabelCost = 0.02;

  // The pairs that branching visits for a maxGap above 0, unless there is a time limit.
  double maxBranchingWork = 4e9;
  // On a matrix with at most this many candidates for each medoid, a proof precedes the search.
  double maxEarlyProofCandidates = 64;
  // The pairs that the relaxation visits to guide a round of swaps on many items other than points.
  double relaxationWork = 4e8;
  Index minRelaxedClients = 1000, maxRelaxedClients = 1 << 14;
  // Where the relaxation leaves a larger gap, annealing follows, with this share of its work.
  double maxRelaxedGap = 1e-3, relaxedSearchShare = 0.3;

  EXEMPLARS_FIELDS(maxExactValues, maxExhaustivePointPairs, maxExhaustiveItemPairs,
                   maxExhaustiveNeighbours, maxUntruncatedPairs, minQuantizedDimensions,
                   maxRemovalRatio, maxSampleShare, minSampleSize, sampleSizePerMedoid,
                   minSampleCandidates, sampleCandidatesPerMedoid, workPerPair, maxWork,
                   initialTemperature, maxAnnealingSteps, epochCount, minLongSearchWork,
                   minLongSearchClients, minLongSearchMedoids, minShardedLinks, minPrunedDimensions,
                   minPrunedMedoids, minPrunedProducts, costRecall, probeRecall, minShortlistSize,
                   shortlistSizePerMedoid, nearestShare, localShare, outlierRatio,
                   minDenseDimensions, maxDenseCosts, minInt8Rows, maxDenseRows, minColumnsPerRound,
                   columnsPerMedoid, rivalRounds, columnTolerance, clusterRowsPerSweep,
                   clusterRowsPerStart, denseTemperature, maxSwapRows, maxGatheredValues,
                   minCoresetSize, coresetSizePerMedoid, minCoresetValues, anchorsPerMedoid,
                   maxReferenceRatio, minSpreadToSwap, relabelCost, minNeighbourCount, minCoreSize,
                   maxQueuedValues, maxBranchingWork, maxEarlyProofCandidates, relaxationWork,
                   minRelaxedClients, maxRelaxedClients, maxRelaxedGap, relaxedSearchShare)
};

}  // namespace exemplars::kmedoids
