// The great-circle distance in metres. The working distance is the angle between unit 3-vectors,
// which is a convex, increasing function of their chord.
#pragma once

#include <numbers>

#include "metrics/definition.h"

namespace exemplars::metrics {

// The angle between unit vectors a and b, from |a − b|² and |a + b|². Working from the smaller of
// the two keeps it accurate at the antipodes.
template <class S>
Simd<S> computeAngle(Simd<S> chordSquared, Simd<S> oppositeSquared) {
  using V = Simd<S>;
  // asin(x) / x as a polynomial in x² ≤ 1/2, highest power first: its Taylor series, economised.
  constexpr double kArcsine[] = {0.912261948607691,
                                 -3.38184670296934,
                                 5.969206755315709,
                                 -6.492606744847992,
                                 4.864605144947002,
                                 -2.6258024403358178,
                                 1.0687443494526072,
                                 -0.3173198148176277,
                                 0.08395286854574689,
                                 -0.0036178532543784505,
                                 0.013339371341015819,
                                 0.013787393522368912,
                                 0.017365538221973773,
                                 0.022371516088920858,
                                 0.030381965879733276,
                                 0.04464285670805879,
                                 0.07500000000464965,
                                 0.16666666666664698,
                                 1.0};
  const V sineSquared = V::broadcast(0.25) * min(chordSquared, oppositeSquared);
  V series = V::broadcast(0);
  for (const double coefficient : kArcsine) {
    series = mulAdd(series, sineSquared, V::broadcast(static_cast<S>(coefficient)));
  }
  const V acute = V::broadcast(2) * sqrt(sineSquared) * series;
  return select(chordSquared <= oppositeSquared, acute,
                V::broadcast(std::numbers::pi_v<S>) - acute);
}

struct Haversine : SquaredL2Kernel {
  static constexpr MetricTraits kTraits{.mapping = PointMapping::kSphere,
                                        .hasTriangleInequality = true,
                                        .isConvex = true,
                                        .subgradientCost = 4,
                                        .resolution = 1e-15};
  static constexpr double kMeanEarthRadiusMetres = 6371008.8;
  // Within this squared chord of the antipode, the slope of the angle is too steep to be useful.
  static constexpr double kAntipodeRadius = 1e-4 * 1e-4;

  template <class V>
  static V finish(V total) {
    return computeAngle(total, max(V::broadcast(4) - total, V::broadcast(0)));
  }

  static void finishRow(const Chunk& chunk, const double* point, PerRow& totals) {
    using V = Simd<double>;
    const PerRow opposite = getAntipodeSquares(chunk, point);
    for (Index row = 0; row < totals.size(); row += V::kLanes) {
      computeAngle(V::load(totals.data() + row), V::load(opposite.data() + row))
          .store(totals.data() + row);
    }
  }

  static SubgradientSums addSubgradient(const Chunk& chunk, const double* point,
                                        const PerRow& distances, const PerRow& weights,
                                        double* descent) {
    const PerRow opposite = getAntipodeSquares(chunk, point);
    const PerRow slopes = 2 * weights / computeSqrt(chunk.computeSquares(point) * opposite);
    chunk.addOffsets(point,
                     keepAbove(opposite, kAntipodeRadius, keepAbove(distances, 0, slopes)).data(),
                     descent);
    return {.omittedWeight = sumAtMost(opposite, kAntipodeRadius, weights)};
  }

  static double toUserUnits(double distance, const MetricTransform&) {
    return distance * kMeanEarthRadiusMetres;
  }

 private:
  static PerRow getAntipodeSquares(const Chunk& chunk, const double* point) {
    const double antipode[] = {-point[0], -point[1], -point[2]};
    return chunk.computeSquares(antipode);
  }
};

}  // namespace exemplars::metrics
