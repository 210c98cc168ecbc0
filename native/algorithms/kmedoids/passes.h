// The passes of a fit on many rows. Both keep nothing for each row, and hold points, not rows.
#pragma once

#include "core/priority_sample.h"
#include "spaces/point_tiles.h"

namespace exemplars::kmedoids {

using namespace tiles;

// What both passes start with: finding each row's nearest medoid.
struct Partition {
  MetricTransform transform;
  Precision precision;
  Matrix<double> medoids;
  EXEMPLARS_FIELDS(transform, precision, medoids)
};

// Draws two samples with one random number for each row: one from all rows, by the importance
// weightFactor·weight·(1 + distanceFactor·distance), and one from each medoid's cell, by weight.
struct DrawPass {
  struct Draw {
    Index row, cell;
    double weight, importance;

    // Outliers are drawn by importance, and would displace the rows near the medoid.
    bool isInCellSample() const { return importance < 1; }
    EXEMPLARS_FIELDS(row, cell, weight, importance)
  };

  struct Result {
    PrioritySample<Draw> byImportance;
    std::vector<PrioritySample<Draw>> byCell;
    Array<double> cellWeights;

    void merge(const Result& later);
    EXEMPLARS_FIELDS(byImportance, byCell, cellWeights)
  };

  Partition partition;
  double weightFactor, distanceFactor;
  Index capacity, cellCapacity;
  std::uint64_t seed;
  EXEMPLARS_FIELDS(partition, weightFactor, distanceFactor, capacity, cellCapacity, seed)

  Result operator()(const Block& block) const;
  Index blockRows(Index columns) const;
};

// For each cluster: evaluates a shortlist of new medoids exactly, and selects the next shortlist
// from the rows that are nearest, on average, to the cluster's targets.
struct RefinePass {
  static constexpr Index kShortlist = kGroupSize - 1;

  struct Candidate {
    double score = kInfinity;
    Index row = -1;
    EXEMPLARS_FIELDS(score, row)
  };

  struct Result {
    double loss;
    Matrix<double> lossChanges;         // k × kShortlist: how each would change its cluster's loss.
    std::vector<Candidate> shortlists;  // k × kShortlist, best first.
    // The sums of Weiszfeld's step from each medoid, or of the mean for squared distances.
    Matrix<double> centroidSums;
    Array<double> centroidWeights;
    EXEMPLARS_FIELDS(loss, lossChanges, shortlists, centroidSums, centroidWeights)

    void insertCandidate(Index slot, Candidate candidate);
    void merge(const Result& later);
  };

  Partition partition;
  Matrix<double> panels;  // For each cluster, its shortlist and then its targets.
  Items candidates;       // Sorted; empty for all rows.
  EXEMPLARS_FIELDS(partition, panels, candidates)

  Result operator()(const Block& block) const;
  Index blockRows(Index columns) const;
};

}  // namespace exemplars::kmedoids
