// Distances in tiles, many sources against many targets, at the speed of a matrix product.
//
// Points are centred and rounded to S, so float distances are estimates: each may be off by 2⁻²⁴ of
// the points' distance from the centre, and by (d + 8)·2⁻²⁴ of itself. Unmapped points need S =
// double.
#pragma once

#include "core/kernel.h"
#include "metrics/transform.h"

namespace exemplars {

// Centred points, one to a row.
template <class S>
struct Sources {
  Matrix<S> points;
  Vector<S> squares;  // |point|², where tiles use products.

  Sources() = default;
  Sources(const MetricTransform& transform, const Points& rows) { assign(transform, rows); }
  void assign(const MetricTransform& transform, const Points& rows);
};

// Centred points, transposed in strips of kStrip.
template <class S>
class Panel {
 public:
  static constexpr Index kStrip = kKernelWidth<S>;

  // Without `allowProducts`, sums of squares are taken from differences at any width.
  Panel(Context& context, const MetricTransform& transform, const Points& rows,
        bool allowProducts = true);

  Index size() const { return size_; }

  struct Range {
    Index first, count;
  };

  // out[i·stride + j] is the working distance from source from.first + i to target to.first + j.
  // to.first is a multiple of kStrip. Rows of `out` are written up to a whole number of vectors.
  void distances(const Sources<S>& sources, Range from, Range to, S* out, Index stride) const;

 private:
  template <class Fold, class Finish>
  void fold(const Sources<S>& sources, Range from, Range to, S* out, Index stride,
            Finish finish) const;

  Metric metric_;
  Index size_ = 0, dimensions_ = 0;
  bool usesProducts_ = false;
  Vector<S> strips_, squares_;
};

// From this many dimensions on, sums of squares are taken as |a|² + |b|² − 2a·b, which halves the
// work. That form cancels, so it is shaded by its greatest error, (1.1·d + 16)·ε/2·(|a|² + |b|²):
// it never comes out too high, and close points may come out as 0.
inline constexpr Index kMinProductDimensions = 32;

inline bool usesProducts(const MetricTransform& transform) {
  return transform.metric->supportsInnerProducts && transform.dimensions >= kMinProductDimensions;
}

}  // namespace exemplars
