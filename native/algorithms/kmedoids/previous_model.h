// An earlier model's medoids among the items of a refit, and the cluster numbers that they carry.
#pragma once

#include <functional>

#include "algorithms/kmedoids/constraints.h"
#include "metrics/transform.h"
#include "spaces/space.h"
#include "spaces/tiles.h"

namespace exemplars::kmedoids {

using tiles::Items;

// Finds the candidate nearest each of some points. A tie goes to the lowest row.
struct NearestCandidatePass {
  struct Result {
    Array<double> rows, distances;  // The distance is infinite where there is no row.

    void merge(const Result& later);
    EXEMPLARS_FIELDS(rows, distances)
  };

  MetricTransform transform;
  Matrix<double> points;
  Items candidates;  // Sorted; empty for all rows.
  EXEMPLARS_FIELDS(transform, points, candidates)

  Result operator()(const Block& block) const;
};

// Each earlier medoid is represented by its nearest candidate. Where several have the same one, the
// nearest takes it. Both constructors borrow their arguments; `candidates` is empty for all items.
class PreviousModel {
 public:
  // The medoid of cluster labels[i] was items[i].
  PreviousModel(Context& context, const Space& space, const Items& items, const Items& labels,
                const Items& candidates);
  // The medoid of cluster i was row i of `medoids`.
  PreviousModel(Context& context, const Dataset& data, const MetricTransform& transform,
                const Points& medoids, const Items& candidates);

  // Up to k distinct candidates: the fixed items and the earlier medoids. Where those are too many,
  // a fixed item replaces the nearest.
  Items createStart(const Constraints& constraints, Index k) const;

  // Reorders new medoids so that each takes the number of the nearest earlier one, nearest pairs
  // first. The rest take the unused numbers in order.
  Items renumber(const Items& medoids) const;

 private:
  struct Match {
    double distance;
    Index label, item;
    auto operator<=>(const Match&) const = default;
  };
  using DistanceRow = std::function<Array<double>(Index source)>;

  void keepDistinct(std::vector<Match> matches);

  Context& context_;
  // Returns the distances from sources[source] to `targets`, as a function of `source`.
  std::function<DistanceRow(const Items& sources, const Items& targets)> prepareDistances_;
  Items medoids_, labels_;
};

}  // namespace exemplars::kmedoids
