// Exact labels and scores, in float64. A label is the position of the nearest medoid, and the
// lowest one in a tie.
#pragma once

#include "algorithms/kmedoids/cluster_statistics.h"
#include "metrics/transform.h"
#include "spaces/space.h"
#include "spaces/tiles.h"

namespace exemplars::kmedoids {

using namespace tiles;

struct Score {
  double loss = 0;
  double separation = 0;  // Σ weight·(1 − nearest / second nearest)
  Array<double> sizes;    // Each cluster's weight.
  Array<double> counts;   // Each cluster's rows that have a weight.
  ClusterStatistics clusters;
  EXEMPLARS_FIELDS(loss, separation, sizes, counts, clusters)

  void merge(const Score& later);

  // The medoid silhouette (Van der Laan, Pollard and Bryan, 2003). As in Rousseeuw's silhouette, a
  // row alone in its cluster scores 0, or else more medoids would always score higher.
  double silhouette() const;
};

// Where to write each row's label and distance. Either may be null.
struct Labels {
  std::int32_t* labels = nullptr;
  double* distances = nullptr;
};

// Its loss is in working units.
struct ScorePass {
  using Result = Score;

  MetricTransform transform;
  Matrix<double> medoids;  // As points.
  bool needsSilhouette;
  double magnification;  // The power of two by which `transform` exceeds the scale for float32.
  EXEMPLARS_FIELDS(transform, medoids, needsSilhouette, magnification)

  Score operator()(const Block& block, Labels out = {}) const;
  Index blockRows(Index columns) const;
};

// `medoids` holds their rows. Only a data set in memory is labelled.
Score computeLabels(Context& context, const Dataset& data, MetricTransform transform,
                    const Points& medoids, Labels out, bool needsSilhouette = false);
Score computeLabels(Context& context, const Space& space, const Items& medoids, Labels out);
// For labels that another search found, with each item's distances from its nearest and
// second-nearest medoid. Without `second`, the silhouette is not computed.
Score scoreLabels(const Space& space, Index k, std::span<const std::int32_t> labels,
                  std::span<const double> nearest, std::span<const double> second, Labels out);

// A matrix validates its cells as they are read, and the search reads only some.
void validateAllRows(Context& context, const Space& space);

// Checks rows that no fit has seen, and labels them.
void predict(Context& context, const Points& rows, Metric metric, const Points& medoids,
             Labels out);

}  // namespace exemplars::kmedoids
