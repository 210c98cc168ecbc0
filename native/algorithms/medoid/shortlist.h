// The pass that bounds every candidate's energy and keeps those that the cutoff does not prune.
#pragma once

#include "algorithms/medoid/expansion.h"
#include "algorithms/medoid/planes.h"

namespace exemplars {

struct Shortlist {
  Index capacity;
  std::vector<Candidate> lowest{};      // After truncate(), at most `capacity`.
  Index survivorCount = 0;              // Listed or not.
  double minUnlistedBound = kInfinity;  // Of the survivors that did not fit.
  double minPrunedBound = kInfinity;    // Of the candidates that were pruned.
  // A uniform sample of the survivors, since the lowest bounds tend to be neighbours.
  std::vector<Candidate> sample{};

  void add(const Candidate& item);
  void truncate();
  void merge(const Shortlist& other);
  EXEMPLARS_FIELDS(capacity, lowest, survivorCount, minUnlistedBound, minPrunedBound, sample)
};

struct ShortlistPass {
  using Result = Shortlist;

  MetricTransform transform;
  std::vector<Index> candidates;  // As in Query.
  std::optional<Expansion> expansion{};
  std::vector<Planes> planes{};
  std::vector<Index> computed{};  // The rows whose energies are known, sorted.
  Cutoff cutoff{};
  Index capacity = 0;

  Index blockRows(Index columns) const;
  Shortlist operator()(const Block& block) const;
  EXEMPLARS_FIELDS(transform, candidates, expansion, planes, computed, cutoff, capacity)
};

}  // namespace exemplars
