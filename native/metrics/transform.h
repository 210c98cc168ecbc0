// A metric fitted to a data set: how its rows become points, whose working distances neither
// overflow nor underflow. unscale() converts those to the caller's units.
#pragma once

#include "core/dataset.h"
#include "metrics/metric.h"

namespace exemplars {

struct MetricTransform {
  Metric metric;
  Index dimensions = 0;
  double scale = 1;
  double totalWeight = 0;
  // The weighted mean of the points is centre + centreResidue. Zero for unmapped points.
  Array<double> centre{}, centreResidue{};
  double spread = 1;  // The root of their weighted variance, or 1 where that is not known.
  // Whether the rows are of DType::kBit, so that copies of them hold only 0 and 1.
  bool isBinary = false;

  // Takes one pass, which also rejects bad values and weights.
  static MetricTransform fit(Context& context, const Dataset& data, Metric metric);

  double unscale(double distance) const;
  EXEMPLARS_FIELDS(metric, dimensions, scale, totalWeight, centre, centreResidue, spread, isBinary)
};

// Whether the working distance from each of these rows is a popcount of its own bytes.
inline bool usesPopcount(Metric metric, const Points& rows) {
  return rows.dtype == DType::kBit && metric->columnTerm == ColumnTerm::kMismatch;
}

// The first pass for the metrics whose points are unit vectors.
struct PointSumPass {
  struct Result {
    double weight;
    Array<double> sum;

    void merge(const Result& later) {
      weight += later.weight;
      sum += later.sum;
    }
    EXEMPLARS_FIELDS(weight, sum)
  };

  MetricTransform transform;

  Result operator()(const Block& block) const;
  EXEMPLARS_FIELDS(transform)
};

}  // namespace exemplars
