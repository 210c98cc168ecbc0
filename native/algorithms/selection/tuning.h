// The thresholds of selectExemplars. They select routes, and never change the picks.
#pragma once

#include "core/fields.h"
#include "core/types.h"

namespace exemplars::selection {

struct Tuning {
  // Up to this many picks, MMR and maxmin cost less than building a neighbour search.
  Index maxDirectPicks = 256;
  // In more dimensions a k-d tree visits most of its leaves.
  Index maxTreeDimensions = 8;
  // Smaller leaves prune more distances, but each visit has a fixed cost.
  Index leafSize = 96;
  // With fewer rows, choosing a cheaper filter for a radius takes longer than it saves.
  Index minByteSearchRows = 2048;
  // The time of the exact distances that one false positive of it causes, in products of bytes.
  double falsePositiveCost = 200'000;
  // Up to this many rows, coverage keeps a dense matrix of bounds (16 MB).
  Index maxMatrixRows = 2048;
  // Neighbour lists are cached up to this many entries in all (128 MB), or this many for each item
  // if that is more. A list that is longer than its item's share is searched for again when needed.
  Index maxCachedNeighbours = 1 << 24, minCachedPerItem = 32;

  EXEMPLARS_FIELDS(maxDirectPicks, maxTreeDimensions, leafSize, minByteSearchRows,
                   falsePositiveCost, maxMatrixRows, maxCachedNeighbours, minCachedPerItem)
};

}  // namespace exemplars::selection
