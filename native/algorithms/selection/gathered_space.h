#pragma once

#include <memory>

#include "spaces/point_space.h"

namespace exemplars::selection {

// The listed rows without their weights, copied to `buffer` in their own element type.
Points gatherRows(const Points& rows, std::span<const Index> items, Bytes& buffer);

// A PointSpace whose partial rows cost time in proportion to their length. It borrows the transform
// and the rows, which on the sphere must be points already.
class GatheredSpace final : public Space {
 public:
  GatheredSpace(Context& context, const MetricTransform& transform, const Points& rows)
      : GatheredSpace(std::make_unique<PointSpace>(context, transform, rows), transform, rows) {}

  double computeRow(Context& context, Index from, double* out) const override {
    return points_->computeRow(context, from, out);
  }
  void computePartialRow(Context& context, Index from, std::span<const Index> targets,
                         double* out) const override;
  double unscale(double distance) const override { return transform_.unscale(distance); }

  const MetricTransform& transform() const { return transform_; }
  const Points& rows() const { return rows_; }

 private:
  GatheredSpace(std::unique_ptr<PointSpace> points, const MetricTransform& transform,
                const Points& rows)
      : Space(points->traits()), points_(std::move(points)), transform_(transform), rows_(rows) {}

  std::unique_ptr<PointSpace> points_;
  const MetricTransform& transform_;
  Points rows_;
};

}  // namespace exemplars::selection
