// A weighted sample on which the loss of any k medoids estimates their loss on all rows:
// sensitivity sampling (Bachem, Lucic and Krause, 2018) against about 3·k anchor rows. The rows
// nearest one anchor are its cell. Every cell is sampled, however small, and its total weight is
// exact.
#pragma once

#include "algorithms/kmedoids/fit.h"

namespace exemplars::kmedoids {

// What every step of one fit on many rows shares.
struct CoresetTask {
  Context& context;
  const Dataset& data;
  const MetricTransform& transform;
  const Settings& settings;
  Index k;
  Random& random;
};

struct Coreset {
  Items rows;  // Sorted.
  Sample sample;
  // The mean distance by which the draws were scaled. A rare cluster is certain to be sampled only
  // if its share of a loss of this size is significant.
  double referenceDistance = 0;

  // Adds rows with weight 0, unless they are in the sample already.
  void addCandidates(Context& context, const Dataset& data, const Items& candidates);
  // The positions in `rows` of these rows, all of which are in the sample.
  Items findPositions(const Items& sampledRows) const;
};

// The expected number of rows in a coreset of very many.
Index getMinCoresetSize(const Tuning& tuning, Index k, Index columnCount);

// Up to this many rows are searched without a coreset, if they fit in memory.
Index getMaxSwapRows(const Tuning& tuning, Index k, Index columnCount);

// A uniform sample, from which the first anchors are drawn. It takes no pass.
Coreset drawPilot(const CoresetTask& task);

struct Anchors {
  Items positions;  // In the coreset that they were drawn from.
  double meanDistance;
  Precision precision;  // Resolves the distances of a solution with k medoids.
};

// Starts from the positions `medoids`, which may be empty.
Anchors drawAnchors(const CoresetTask& task, const Coreset& source, const Items& medoids);

// Takes one pass. The anchors were drawn from `source`, and are in the result.
Coreset drawCoreset(const CoresetTask& task, const Coreset& source, const Anchors& anchors);

// Adds `init` and `candidates`, which are rows of the data, to the coreset and fits it. The medoids
// of the result are positions in it. Without candidates, every row of the coreset is one.
PointFit fitCoreset(const CoresetTask& task, Context& context, Coreset& coreset,
                    const Items& candidates, const Items& init);

}  // namespace exemplars::kmedoids
