// What a metric guarantees. Algorithms choose their routes from these capabilities alone, and each
// default is the safe one: a metric that declares none is searched by brute force in float64.
#pragma once

namespace exemplars {

// How a row becomes a point.
enum class PointMapping {
  kIdentity,   // The row itself. Points are never centred or rounded to float32.
  kScale,      // row · scale, a power of two. The metric is homogeneous and translation-invariant.
  kNormalize,  // row / |row|
  kSphere,     // [longitude, latitude] in degrees, as a unit 3-vector.
};

// The term of one column, if the working distance is a sum of such terms.
enum class ColumnTerm { kNone, kAbsoluteDifference, kMismatch };

struct MetricTraits {
  PointMapping mapping = PointMapping::kIdentity;
  ColumnTerm columnTerm = ColumnTerm::kNone;
  bool hasTriangleInequality = false;
  // The energy is convex in the point, and the metric defines addSubgradient.
  bool isConvex = false;
  // The medoid search works in passes over rows that are not in memory.
  bool supportsStreaming = false;
  // Float32 distances between centred points have a small relative error.
  bool supportsFloatTiles = false;
  // The working distance is a norm of a − b; and the maximum norm in particular.
  bool isNorm = false, isMaxNorm = false;
  // The working distance is a function of |a − b|² that inner products can give; and |a − b|²
  // itself.
  bool supportsInnerProducts = false, isSquared = false;
  // The time of a distance row with its subgradient, in rows of a tile.
  double subgradientCost = 25;
  // Energies that differ by less than this may differ through rounding of the points alone.
  double resolution = 0;

  bool isSeparable() const { return columnTerm != ColumnTerm::kNone; }
  bool isEuclideanNorm() const { return isNorm && supportsInnerProducts; }
  bool isOnUnitSphere() const {
    return mapping == PointMapping::kNormalize || mapping == PointMapping::kSphere;
  }
};

}  // namespace exemplars
