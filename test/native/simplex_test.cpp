// Both simplex solvers against the KKT conditions, and against an enumeration of all supports.
#include <bit>
#include <numeric>

#include "algorithms/archetypes/qr_simplex.h"
#include "core/random.h"
#include "unit_test.h"

namespace exemplars::archetypes {
namespace {

using Row = std::vector<double>;
using Rows = std::vector<Row>;
using Weights = std::vector<double>;  // One for each point.

double computeDot(const Row& a, const Row& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// a - factor·b
Row subtract(Row a, const Row& b, double factor = 1) {
  for (std::size_t c = 0; c < a.size(); ++c) a[c] -= factor * b[c];
  return a;
}

Row computeResidual(const Rows& points, Row target, const Weights& weights) {
  for (std::size_t j = 0; j < points.size(); ++j) target = subtract(target, points[j], weights[j]);
  return target;
}

// The minimum over the affinely independent subsets whose affine solution is feasible.
double findMinDistanceByEnumeration(const Rows& points, const Row& target) {
  double minDistance = kInfinity;
  for (unsigned subset = 1; subset < 1u << points.size(); ++subset) {
    const int anchor = std::countr_zero(subset);
    // Gram-Schmidt on the edges, with each vector's combination of the points alongside.
    Rows axes, combinations;
    Weights weights(points.size());
    weights[anchor] = 1;
    for (std::size_t j = anchor + 1; j < points.size(); ++j) {
      if (!(subset >> j & 1)) continue;
      Row axis = subtract(points[j], points[anchor]), combination(points.size());
      combination[j] = 1;
      combination[anchor] = -1;
      for (std::size_t t = 0; t < axes.size(); ++t) {
        const double overlap = computeDot(axis, axes[t]) / computeDot(axes[t], axes[t]);
        axis = subtract(axis, axes[t], overlap);
        combination = subtract(combination, combinations[t], overlap);
      }
      if (computeDot(axis, axis) < 1e-16) continue;
      const double step =
          computeDot(axis, subtract(target, points[anchor])) / computeDot(axis, axis);
      weights = subtract(weights, combination, -step);
      axes.push_back(axis);
      combinations.push_back(combination);
    }
    if (std::ranges::min(weights) < 0) continue;
    const Row residual = computeResidual(points, target, weights);
    minDistance = std::min(minDistance, computeDot(residual, residual));
  }
  return minDistance;
}

template <class Solver>
Weights getWeights(const Solver& solver, std::size_t pointCount) {
  Weights weights(pointCount);
  for (std::size_t t = 0; t < solver.support().size(); ++t) {
    EXPECT(solver.weights()[t] > 0 && weights.at(solver.support()[t]) == 0);
    weights[solver.support()[t]] = solver.weights()[t];
  }
  return weights;
}

Weights solveByGram(const Rows& points, const Row& target, const std::vector<Vertex>& warmStart) {
  const Index count = points.size(), stride = padToGroups(count);
  Row gram(count * stride), squaredNorms(stride), products(stride, kExcludedProduct);
  for (Index j = 0; j < count; ++j) {
    for (Index l = 0; l < count; ++l) gram[j * stride + l] = computeDot(points[j], points[l]);
    squaredNorms[j] = gram[j * stride + j];
    products[j] = computeDot(points[j], target);
  }
  test::SerialContext context;
  SimplexSolver solver(context);
  solver.solve({gram.data(), squaredNorms.data(), count, stride}, products.data(), warmStart);
  return getWeights(solver, count);
}

Weights solveByQr(Rows points, Row target, const std::vector<Vertex>& warmStart,
                  double* squaredDistance = nullptr) {
  test::SerialContext context;
  QrSimplexSolver solver(context, target.size());
  target.resize(padToLanes(target.size()));
  std::vector<const double*> pointers;
  for (Row& point : points) {
    point.resize(target.size());
    pointers.push_back(point.data());
  }
  solver.solve(pointers, target.data(), warmStart);
  if (squaredDistance) *squaredDistance = solver.residual().squaredNorm();
  return getWeights(solver, points.size());
}

// Solves with each solver, from no support and from a random one.
void expectOptimal(const Rows& points, const Row& target, Random& random) {
  std::vector<Vertex> warmStart(points.size());
  std::iota(warmStart.begin(), warmStart.end(), 0);
  random.shuffle(warmStart);
  warmStart.resize(1 + random.below(points.size()));
  const bool isEnumerable = points.size() <= 7;
  const double expected = isEnumerable ? findMinDistanceByEnumeration(points, target) : 0;
  for (const Weights& weights :
       {solveByGram(points, target, {}), solveByGram(points, target, warmStart),
        solveByQr(points, target, {}), solveByQr(points, target, warmStart)}) {
    EXPECT(std::abs(std::reduce(weights.begin(), weights.end()) - 1) < 1e-12);
    const Row residual = computeResidual(points, target, weights);
    const Row nearest = subtract(target, residual);
    for (std::size_t j = 0; j < points.size(); ++j) {
      const double multiplier = -computeDot(residual, subtract(points[j], nearest));
      EXPECT(multiplier > -1e-9);              // Dual feasibility.
      EXPECT(weights[j] * multiplier < 1e-9);  // Complementary slackness.
    }
    if (isEnumerable) EXPECT(std::abs(computeDot(residual, residual) - expected) < 1e-9);
  }
}

template <class Draw>
Rows createRows(Index count, Index columns, const Draw& drawValue) {
  Rows rows(count, Row(columns));
  for (Row& row : rows) std::ranges::generate(row, drawValue);
  return rows;
}

}  // namespace

TEST(simplexSolversAreOptimalOnRandomPoints) {
  Random random(1);
  const auto drawValue = [&] { return 2 * random.uniform() - 1; };
  // The counts cover each group size, and supports that outgrow the first allocation.
  for (const Index count : {1, 2, 3, 5, 7, 9, 17, 33, 70}) {
    for (const Index columns : {1, 2, 3, 9, 40}) {
      for (const double scale : {0.01, 0.3, 1.0, 3.0}) {
        const Row target = createRows(1, columns, [&] { return scale * drawValue(); })[0];
        expectOptimal(createRows(count, columns, drawValue), target, random);
      }
    }
  }
}

// A small grid gives duplicate, collinear and coplanar points, and targets on vertices and faces.
TEST(simplexSolversAreOptimalOnDegeneratePoints) {
  Random random(2);
  for (int trial = 0; trial < 600; ++trial) {
    const Index columns = 1 + random.below(4), count = 1 + random.below(trial % 4 ? 7 : 40);
    const Rows points = createRows(count, columns, [&] { return random.below(3) - 1.0; });
    const Row target = createRows(1, columns, [&] { return random.below(7) / 2.0 - 1.5; })[0];
    expectOptimal(points, target, random);
  }
}

TEST(simplexSolversAreOptimalOnEqualPoints) {
  Random random(3);
  for (const double value : {0.0, 0.7}) {
    for (const double target : {0.0, 0.7, -2.0})
      expectOptimal(Rows(5, Row(3, value)), Row(3, target), random);
  }
}

// The distance from a prism is that from its base, whatever its length.
TEST(qrSimplexSolverResolvesResidualsBesideADominantColumn) {
  Random random(4);
  const auto drawValue = [&] { return 2 * random.uniform() - 1; };
  for (int trial = 0; trial < 100; ++trial) {
    const Rows base = createRows(4, 3, drawValue);
    Row target = createRows(1, 3, drawValue)[0];
    const double expected = findMinDistanceByEnumeration(base, target);
    Rows prism;
    for (const double height : {0.0, 1e12}) {
      for (const Row& point : base) prism.emplace_back(point).push_back(height);
    }
    target.push_back(1e12 * random.uniform());
    double squaredDistance = 0;
    solveByQr(prism, target, {}, &squaredDistance);
    EXPECT(std::abs(squaredDistance - expected) < 1e-9);
  }
}

}  // namespace exemplars::archetypes
