// A few hundred rows as points of a MetricTransform, with the float64 loops that exact distances
// and bounds are made of. Narrow rows are transposed, so that each lane of a vector holds one
// point; wide rows are read in place, or from a buffer if they are encoded. `origin`, `point` and
// `direction` have one value for each dimension.
#pragma once

#include "core/simd.h"
#include "metrics/transform.h"

namespace exemplars {

inline constexpr Index kChunkRows = 256;
// Up to this many dimensions, transposing costs less than summing across lanes.
inline constexpr Index kMaxNarrowDimensions = 16;

// One number for each row of a chunk, on the stack.
using PerRow = Eigen::Array<double, Eigen::Dynamic, 1, 0, kChunkRows, 1>;

// Eigen's own sqrt() is scalar under AVX-512 unless it may round loosely.
inline PerRow computeSqrt(const PerRow& values) {
  using V = Simd<double>;
  PerRow result(values.size());
  for (Index row = 0; row < values.size(); row += V::kLanes) {
    sqrt(V::load(values.data() + row)).store(result.data() + row);
  }
  return result;
}

// `values` where keys > limit, and otherwise 0. Eigen's select() does not vectorise.
inline PerRow keepAbove(const PerRow& keys, double limit, const PerRow& values) {
  using V = Simd<double>;
  PerRow result(values.size());
  for (Index row = 0; row < values.size(); row += V::kLanes) {
    select(V::broadcast(limit) < V::load(keys.data() + row), V::load(values.data() + row),
           V::broadcast(0))
        .store(result.data() + row);
  }
  return result;
}

// The sum of `values` where keys ≤ limit.
inline double sumAtMost(const PerRow& keys, double limit, const PerRow& values) {
  return keys.minCoeff() > limit ? 0 : (values - keepAbove(keys, limit, values)).sum();
}

struct SubgradientSums {
  // Of the rows left out of the subgradient. Each one's distance falls by at most the step.
  double omittedWeight = 0;
  double inverseDistanceSum = 0;  // Σ weight / distance, for the Euclidean norm only.
};

class Chunk {
 public:
  using Column = Eigen::Map<const Array<double>>;

  // Takes 1 to kChunkRows rows, and rejects those that the metric has no point for. `first` is the
  // index of the first. On the sphere, rows of three columns are taken to be points already.
  Chunk(const MetricTransform& transform, const Points& rows, Index first);

  // The number of rows that keeps a chunk in the L1 cache.
  static Index getOptimalRowCount(Index dimensions) {
    return std::clamp<Index>(6144 / dimensions / 8 * 8, 8, kChunkRows);
  }

  Index size() const { return rows_.rows; }
  Index first() const { return first_; }
  Index dimensions() const { return transform_.dimensions; }
  Column weights() const;

  bool isNarrow() const { return transform_.dimensions <= kMaxNarrowDimensions; }
  // One coordinate of every point. Narrow chunks only.
  Column column(Index dimension) const { return {columns_[dimension], size()}; }

  // Each point's working distance from `point`, or only those of the first `count`.
  PerRow distances(const double* point) const { return distances(point, size()); }
  PerRow distances(const double* point, Index count) const;
  // |x − origin|², or |x − origin − residue|².
  PerRow computeSquares(const double* origin, const double* residue = nullptr) const;
  // (x − origin)·direction
  PerRow computeDots(const double* origin, const double* direction) const;
  // sum += Σ factor·(x − origin)
  void addOffsets(const double* origin, const double* factors, double* sum) const;

  // Subtracts from `descent` a subgradient of Σ weight·distance at `point`, over the rows that do
  // not coincide with it. Convex metrics only.
  SubgradientSums addSubgradient(const double* point, const PerRow& distances,
                                 const PerRow& weights, double* descent) const;

  // Writes one row's point.
  void copyPoint(Index row, double* out) const;
  // Writes factor·(x − origin) for one row.
  template <class S>
  void copyOffset(Index row, const double* origin, double factor, S* out) const;

 private:
  template <class Fold>
  PerRow fold(const Fold& fold, Index rows) const;
  void normalize();
  void mapToSphere();

  const MetricTransform& transform_;
  Points source_;
  Vector<float> buffer_;
  Points rows_;  // source_, decoded into buffer_ unless its distances are popcounts.
  Index first_;
  alignas(64) double columns_[kMaxNarrowDimensions][kChunkRows];  // Narrow: the points.
  alignas(64) double scales_[kChunkRows];                         // Wide: point = row · scale.
};

template <class Visitor>
void forEachChunk(const MetricTransform& transform, const Points& rows, Index first,
                  const Visitor& visitor) {
  const Index step = usesPopcount(transform.metric, rows)
                         ? kChunkRows
                         : Chunk::getOptimalRowCount(transform.dimensions);
  for (Index index = 0; index < rows.rows; index += step) {
    visitor(Chunk(transform, rows.slice(index, std::min(step, rows.rows - index)), first + index));
  }
}

template <class Visitor>
void forEachChunk(const MetricTransform& transform, const Block& block, const Visitor& visitor) {
  forEachChunk(transform, block, block.first, visitor);
}

// The points of these rows, one in each row of the result.
Matrix<double> toPoints(const MetricTransform& transform, const Points& rows, Index first = 0);

}  // namespace exemplars
