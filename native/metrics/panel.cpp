#include "metrics/panel.h"

#include "metrics/chunk.h"
#include "metrics/dispatch.h"

namespace exemplars {
namespace {

// Values that one task transposes.
constexpr Index kPackedValuesPerTask = 1 << 14;

}  // namespace

template <class S>
void Sources<S>::assign(const MetricTransform& transform, const Points& rows) {
  points.resize(rows.rows, transform.dimensions);
  forEachChunk(transform, rows, 0, [&](const Chunk& chunk) {
    for (Index row = 0; row < chunk.size(); ++row) {
      chunk.copyOffset(row, transform.centre.data(), 1, &points(chunk.first() + row, 0));
    }
  });
  if (!usesProducts(transform)) return;
  const double error = (1.1 * transform.dimensions + 16) * std::numeric_limits<S>::epsilon() / 2;
  squares = points.rowwise().squaredNorm() * static_cast<S>(1 - error);
}

template <class S>
Panel<S>::Panel(Context& context, const MetricTransform& transform, const Points& rows,
                bool allowProducts)
    : metric_(transform.metric),
      size_(rows.rows),
      dimensions_(transform.dimensions),
      usesProducts_(allowProducts && usesProducts(transform)) {
  const Index padded = roundUp(size_, kStrip);
  context.reserveMemory(1.0 * sizeof(S) * padded * dimensions_, "a copy of the points");
  strips_.resize(padded * dimensions_);
  if (usesProducts_) squares_.setZero(padded);
  if (size_ < padded) strips_.tail(kStrip * dimensions_).setZero();
  const Index step = roundUp(ceilDiv(kPackedValuesPerTask, dimensions_), kStrip);
  context.parallelForRanges(size_, step, [&](Index first, Index count) {
    const Sources<S> part(transform, rows.slice(first, count));
    for (Index index = 0; index < count; index += kStrip) {
      const Index width = std::min(kStrip, count - index);
      Eigen::Map<Matrix<S>> strip(&strips_[(first + index) * dimensions_], dimensions_, kStrip);
      strip.leftCols(width) = part.points.middleRows(index, width).transpose();
    }
    if (usesProducts_) squares_.segment(first, count) = part.squares;
  });
}

template <class S>
template <class Fold, class Finish>
void Panel<S>::fold(const Sources<S>& sources, Range from, Range to, S* out, Index stride,
                    Finish finish) const {
  const Strided<S> left{sources.points.data() + from.first * dimensions_, dimensions_};
  for (Index index = 0; index < to.count; index += kStrip) {
    const Index width = roundUp(std::min(kStrip, to.count - index), Simd<S>::kLanes);
    foldTile<Fold>(
        left, from.count, &strips_[(to.first + index) * dimensions_], kStrip, width, dimensions_,
        [=](Index i, Index j, Simd<S> total) {
          finish(total, from.first + i, to.first + index + j).store(out + i * stride + index + j);
        });
  }
}

template <class S>
void Panel<S>::distances(const Sources<S>& sources, Range from, Range to, S* out,
                         Index stride) const {
  using V = Simd<S>;
  visitMetric(metric_, [&]<class M>(M) {
    if constexpr (M::kTraits.supportsInnerProducts) {
      if (usesProducts_) {
        const S *sourceSquares = sources.squares.data(), *targetSquares = squares_.data();
        return fold<MultiplyAdd>(sources, from, to, out, stride, [=](V dot, Index i, Index j) {
          const V lengths = V::broadcast(sourceSquares[i]) + V::load(targetSquares + j);
          return M::finish(max(mulAdd(dot, V::broadcast(-2), lengths), V::broadcast(0)));
        });
      }
    }
    fold<M>(sources, from, to, out, stride, [](V total, Index, Index) { return M::finish(total); });
  });
}

template struct Sources<float>;
template struct Sources<double>;
template class Panel<float>;
template class Panel<double>;

}  // namespace exemplars
