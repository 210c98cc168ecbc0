// What a model's `clusters` reports, over the rows with a weight above 0.
#pragma once

#include "core/fields.h"
#include "core/types.h"

namespace exemplars::kmedoids {

struct ClusterStatistics {
  static constexpr Index kTypicalCount = 5;

  Array<double> losses, maxDistances;
  // For each cluster, the rows nearest its medoid, by distance and then index. Unused entries are
  // -1.
  Matrix<double> typicalRows, typicalDistances;
  EXEMPLARS_FIELDS(losses, maxDistances, typicalRows, typicalDistances)

  static ClusterStatistics createEmpty(Index k) {
    return {Array<double>::Zero(k), Array<double>::Zero(k),
            Matrix<double>::Constant(k, kTypicalCount, -1),
            Matrix<double>::Constant(k, kTypicalCount, kInfinity)};
  }

  // Rows come in ascending order.
  void add(Index label, Index row, double weight, double distance) {
    if (!(weight > 0)) return;
    losses[label] += weight * distance;
    maxDistances[label] = std::max(maxDistances[label], distance);
    offerTypical(label, static_cast<double>(row), distance);
  }

  void merge(const ClusterStatistics& later) {
    losses += later.losses;
    maxDistances = maxDistances.max(later.maxDistances);
    for (Index label = 0; label < losses.size(); ++label) {
      for (Index rank = 0; rank < kTypicalCount; ++rank) {
        offerTypical(label, later.typicalRows(label, rank), later.typicalDistances(label, rank));
      }
    }
  }

  // Converts `losses` and `maxDistances` from working units.
  template <class Units>
  void unscale(const Units& units) {
    for (double& loss : losses) loss = units.unscale(loss);
    for (double& distance : maxDistances) distance = units.unscale(distance);
  }

 private:
  void offerTypical(Index label, double row, double distance) {
    double *rows = &typicalRows(label, 0), *distances = &typicalDistances(label, 0);
    Index rank = kTypicalCount - 1;
    if (!(distance < distances[rank])) return;
    for (; rank > 0 && distance < distances[rank - 1]; --rank) {
      rows[rank] = rows[rank - 1];
      distances[rank] = distances[rank - 1];
    }
    rows[rank] = row;
    distances[rank] = distance;
  }
};

}  // namespace exemplars::kmedoids
