#pragma once

#include "metrics/transform.h"
#include "spaces/space.h"

namespace exemplars {

// Points on the sphere, which every pass accepts in place of its rows. Sines cost more than
// distances.
Matrix<double> mapToSphere(Context& context, Metric metric, const Points& rows);

// Points in memory, with exact float64 working distances. It borrows the transform and the rows.
class PointSpace final : public Space {
 public:
  PointSpace(Context& context, const MetricTransform& transform, const Points& rows);

  double computeRow(Context& context, Index from, double* out) const override;
  double unscale(double distance) const override { return transform_.unscale(distance); }

 private:
  const MetricTransform& transform_;
  Matrix<double> onSphere_;
  Points rows_;
};

}  // namespace exemplars
