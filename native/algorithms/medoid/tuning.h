// The constants that select a route or drive a heuristic. They affect speed, never exactness.
#pragma once

#include "core/fields.h"
#include "core/types.h"

namespace exemplars {

struct MedoidTuning {
  Index maxPairwiseRows = 32;  // Up to this, all pairs in float64 cost less than setting up tiles.
  Index maxTiledRows = 320;    // Up to this, tiles finish before any bound or sort could pay.
  Index minIntegerTileDimensions = 32;  // In fewer, products cost less than their square roots.
  Index integerTileRowsPerDimension =
      2;                                 // Added to maxTiledRows, since the expansion costs d rows.
  double minIntegerTileFraction = 0.25;  // Of the rows. Fewer candidates take float32 tiles.
  Index rowsPerFilter = 4;  // Distance rows that cost as much as starting float32 tiles.

  bool useSelection = true;          // In one dimension, instead of a sort.
  double bracketStandardErrors = 4;  // A wider bracket misses the median less, and copies more.
  Index histogramSampleRows = 64;    // The bins span the sample; a larger one includes the tails.
  Index maxHistogramRows = 128;      // Beyond this many distance rows, sorting is faster.

  Index maxBatchSize = 64;            // Small batches waste no distance rows, large ones no passes.
  Index maxBatchSizeInMemory = 2;     // While planes prune a complete list, which needs no pass.
  Index initialCapacity = 64;         // Of the shortlist, until there is a cutoff.
  Index shortlistCapacity = 1 << 16;  // A longer one costs more to update than to rebuild.
  double planeTrialFraction = 0.05;   // Of the tiles' cost: what planes may spend without pruning.
  Index minByteTileCandidates = 256;  // Fewer do not pay for quantizing every row.
  double byteTileRadius = 1.5;        // In best energies. More clamps less, with coarser cells.
  Index rowsBeforeCells = 32;         // On the sphere. Planes often end the search within these.
  Index minCellCandidates = 64;       // Tiles for fewer cost less than splitting the cells again.
  double cellPairCost = 4;            // In distances of a tile.

  bool useExpansion = true;
  Index centringSteps = 6;          // Weiszfeld steps on the sample; more would fit its noise.
  double softeningQuantile = 0.01;  // Of the radii: s is about as far out as the medoid may be.
  double maxReexpansionCost = 0.5;  // As a fraction of the cost of the tiles that it could save.
  double maxSurvivalRate = 0.9;     // Re-expansion repeats while it leaves less than this fraction.
  Index clusterSampleRows = 256;    // Candidates sampled to centre a re-expansion.
  double clusterRadius = 1.5;       // In units of the first decile of distances from the best row.

  EXEMPLARS_FIELDS(maxPairwiseRows, maxTiledRows, minIntegerTileDimensions,
                   integerTileRowsPerDimension, minIntegerTileFraction, rowsPerFilter, useSelection,
                   bracketStandardErrors, histogramSampleRows, maxHistogramRows, maxBatchSize,
                   maxBatchSizeInMemory, initialCapacity, shortlistCapacity, planeTrialFraction,
                   minByteTileCandidates, byteTileRadius, rowsBeforeCells, minCellCandidates,
                   cellPairCost, useExpansion, centringSteps, softeningQuantile, maxReexpansionCost,
                   maxSurvivalRate, clusterSampleRows, clusterRadius)
};

}  // namespace exemplars
