// k-medoids: the k items that minimise Σ weight(j)·distance(nearest of them, j).
#pragma once

#include "algorithms/kmedoids/fit.h"
#include "algorithms/kmedoids/labels.h"

namespace exemplars::kmedoids {

struct Request {
  Settings settings;
  Index minK, maxK;  // No more than there are candidates.
  Items init;        // Distinct candidates for the first start, or none.
  Index restarts;
  std::uint64_t seed;
  bool needsSilhouette;
  // Under Settings::isRefit, the earlier model: its medoids' rows, or else the cluster number of
  // each item of `init`. Those items need not be candidates. The medoids then come back in that
  // numbering.
  Points previousRows{};
  Items initLabels{};
  std::optional<double> maxGap{};
  double deadline = kInfinity;  // See core/deadline.h.
  bool isMatrix = false;        // Whether all distances are in memory, and so cheap to read.
};

struct Clustering {
  Fit fit;
  Score score;
  std::vector<double> losses, silhouettes;  // For each k.
  Matrix<double> rows;                      // Of the medoids, if the items are points.
  std::vector<double> loads{};              // With capacities, each medoid's total demand.
  std::optional<double> lowerBound{};       // With Request::maxGap.
};

// Each keeps the lowest loss for each k, and of these the highest silhouette. `labels` may be
// empty, and is left alone for a data set that is not in memory. At the deadline they return the
// best so far, which may cover only the first few k.
Clustering cluster(Context& context, const Space& space, const Request& request, Labels labels);
Clustering cluster(Context& context, const Dataset& data, Metric metric, const Request& request,
                   Labels labels);

// On one core, to within a factor of ten. `columnCount` is absent for items other than points.
double estimateSeconds(const Request& request, Index size, std::optional<Index> columnCount);

}  // namespace exemplars::kmedoids
