// Squared Euclidean and cosine distance need no distance rows. With μ the mean of the points,
//
//   E(x) = |x − μ|² + Σ w·|x_j − μ|²,
//
// so the medoid is the point nearest to μ.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "metrics/transform.h"

namespace exemplars {

struct NearestMeanPass {
  struct Result {
    Ranking nearest;  // By distance from μ, which separates energies that round to one value.
    double variance = 0;

    void merge(const Result& other) {
      nearest.merge(other.nearest);
      variance += other.variance;
    }
    EXEMPLARS_FIELDS(nearest, variance)
  };

  MetricTransform transform;
  std::vector<Index> candidates;
  Index top;

  Result operator()(const Block& block) const;
  EXEMPLARS_FIELDS(transform, candidates, top)
};

Medoids findNearestToMean(Context& context, const Dataset& data, const MetricTransform& transform,
                          const Query& query);

}  // namespace exemplars
