// No lower bound of the medoid search exceeds the brute-force energy, and each is tight somewhere.
#include <numeric>

#include "algorithms/medoid/medoid.h"
#include "algorithms/medoid/separable.h"
#include "algorithms/medoid/shortlist.h"
#include "algorithms/medoid/sphere_cells.h"
#include "algorithms/medoid/tiles.h"
#include "algorithms/medoid/trimed.h"
#include "core/random.h"
#include "spaces/point_space.h"
#include "unit_test.h"

namespace exemplars {
namespace {

constexpr Index kRowCount = 90;
enum class Shape { kUniform, kFarOffset, kHeavyTails, kLattice, kCollinear, kIdentical };

// The textbook formulas, in the caller's units.
double computeDistance(std::string_view metric, const Array<double>& a, const Array<double>& b) {
  if (metric == "euclidean") return std::sqrt((a - b).square().sum());
  if (metric == "sqeuclidean") return (a - b).square().sum();
  if (metric == "manhattan") return (a - b).abs().sum();
  if (metric == "chebyshev") return (a - b).abs().maxCoeff();
  if (metric == "hamming") return (a != b).cast<double>().mean();
  const double radians = std::acos(-1.0) / 180;
  const Array<double> halves = ((a - b) * radians / 2).sin().square();
  const double h = halves[1] + std::cos(a[1] * radians) * std::cos(b[1] * radians) * halves[0];
  return 2 * 6371008.8 * std::asin(std::sqrt(h));
}

struct Problem {
  Problem(const char* metric, Shape shape, Index dimensions, bool isWeighted)
      : values(kRowCount, dimensions) {
    Random random(static_cast<int>(shape), dimensions);
    for (Index i = 0; i < kRowCount; ++i) {
      if (isWeighted) weights[i] = i % 3 * random.uniform();
      const double position = random.uniform();
      for (Index j = 0; j < dimensions; ++j) {
        const double u = random.uniform(), tail = std::tan(3.1 * (u - 0.5));
        const double byShape[] = {u, 1e6 + u, tail, std::floor(3 * u), position * (j + 1), 7};
        values(i, j) = byShape[static_cast<int>(shape)];
      }
    }
    if (metric == std::string_view("haversine"))
      values = values.unaryExpr([](double x) { return std::fmod(50 * x, 90); });
    for (Index i = 0; i < kRowCount; ++i) {
      for (Index j = 0; j < kRowCount; ++j)
        energies[i] += weights[j] * computeDistance(metric, values.row(i), values.row(j));
    }
    energies /= weights.sum();
    transform = MetricTransform::fit(context, data, *Metric::find(metric));
  }

  test::SerialContext context;
  Matrix<double> values;
  Array<double> weights = Array<double>::Ones(kRowCount), energies = Array<double>::Zero(kRowCount);
  Points rows = Points::of(values, weights.data());
  MemoryDataset data{rows};
  MetricTransform transform;
};

Array<double> getBounds(std::span<const Candidate> candidates) {
  Array<double> bounds = Array<double>::Zero(kRowCount);
  for (const Candidate& item : candidates) bounds[item.index] = item.bound;
  return bounds;
}

// On uniform points (a lattice for Hamming), the bounds must sum to `minTightness` of the energies.
void expectLowerBounds(std::initializer_list<const char*> metrics, double minTightness,
                       FunctionRef<Array<double>(Problem&)> computeBounds) {
  for (const std::string_view metric : metrics) {
    for (const Index dimensions : {2, 6, 40}) {
      if (metric == "haversine" && dimensions != 2) continue;
      for (int variant = 0; variant < 12; ++variant) {
        const Shape shape{variant / 2};
        Problem problem(metric.data(), shape, dimensions, variant % 2);
        Array<double> bounds = computeBounds(problem);
        for (double& bound : bounds) bound = problem.transform.unscale(bound);
        EXPECT((bounds <= problem.energies * (1 + kTieTolerance)).all());
        if (shape == (metric == "hamming" ? Shape::kLattice : Shape::kUniform))
          EXPECT(bounds.sum() >= minTightness * problem.energies.sum());
      }
    }
  }
}

// With a finite cutoff, the pass evaluates the quadratic form of each wide row.
Array<double> runShortlistPass(Problem& problem, std::optional<Expansion> expansion,
                               double cutoff) {
  const ShortlistPass pass{problem.transform, {}, expansion, {}, {}, {cutoff, cutoff}, kRowCount};
  return getBounds(problem.data.run(problem.context, pass).lowest);
}

}  // namespace

TEST(jensenBoundsAreLowerBounds) {
  expectLowerBounds({"euclidean", "chebyshev", "haversine"}, 0.5,
                    [](Problem& problem) { return runShortlistPass(problem, {}, kInfinity); });
}

TEST(planeBoundsAreLowerBounds) {
  expectLowerBounds({"euclidean", "chebyshev", "haversine"}, 0.6, [](Problem& problem) {
    const DistanceRowPass pass{problem.transform,
                               toPoints(problem.transform, problem.rows.slice(0, 10)),
                               DistanceRowPass::Output::kPlanes};
    const Planes planes{pass.anchors, problem.data.run(problem.context, pass)};
    return planes.computeBounds(problem.context, problem.transform, problem.rows);
  });
}

TEST(expansionBoundsAreLowerBoundsAboutTheMeanAndAboutARow) {
  for (const double cutoff : {kInfinity, 1e300}) {
    for (const bool isAboutMean : {true, false}) {
      expectLowerBounds({"euclidean"}, isAboutMean ? 0.8 : 0.5, [&](Problem& problem) {
        Array<double> centre = problem.transform.centre;
        if (!isAboutMean) centre = toPoints(problem.transform, problem.rows.slice(1, 1)).row(0);
        return runShortlistPass(
            problem,
            Expansion::create(problem.context, problem.data, problem.transform, centre, 0.1),
            cutoff);
      });
    }
  }
}

TEST(histogramBoundsAreLowerBounds) {
  expectLowerBounds({"manhattan", "hamming"}, 0.95, [](Problem& problem) {
    return computeHistogramBounds(problem.context, problem.rows, problem.transform, {});
  });
}

TEST(byteTileBoundsAreLowerBoundsWithAndWithoutClamping) {
  for (const double radius : {1.0, 0.05}) {
    expectLowerBounds({"chebyshev"}, radius == 1 ? 0.9 : 0.05, [&](Problem& problem) {
      auto candidates = createCandidates(problem.context, {}, kRowCount);
      raiseBoundsByByteTiles(problem.context, problem.rows, problem.transform, radius, candidates);
      return getBounds(candidates);
    });
  }
}

TEST(integerTileBoundsAreLowerBounds) {
  const auto expectBounds = [](auto raiseBounds, double minTightness) {
    expectLowerBounds({"euclidean"}, minTightness, [&](Problem& problem) {
      auto candidates = createCandidates(problem.context, {}, kRowCount);
      raiseBounds(problem.context, problem.rows, problem.transform, candidates);
      return getBounds(candidates);
    });
  };
  expectBounds(raiseBoundsByIntegerTiles<std::int8_t>, 0.99);
  expectBounds(raiseBoundsByIntegerTiles<std::int16_t>, 0.999);
}

// On the whole sphere, and in two antipodal clusters. Each refinement starts from bounds of 0.
TEST(sphereCellBoundsAreLowerBoundsAndConverge) {
  constexpr Index kSize = 600;
  test::SerialContext context;
  for (const double spread : {100.0, 0.3, 1e-2, 1e-6}) {
    Random random(1);
    Matrix<double> points(kSize, 3);
    Array<double> weights(kSize), energies(kSize), row(kSize);
    for (Index i = 0; i < kSize; ++i) {
      for (Index j = 0; j < 3; ++j)
        points(i, j) = (i % 2 - 0.5) + spread * (random.uniform() - 0.5);
      points.row(i).normalize();
      weights[i] = i % 3 * random.uniform();
    }
    const Points rows = Points::of(points, weights.data());
    const auto transform =
        MetricTransform::fit(context, MemoryDataset(rows), *Metric::find("haversine"));
    const PointSpace space(context, transform, rows);
    for (Index i = 0; i < kSize; ++i) energies[i] = space.computeRow(context, i, row.data());
    SphereCells cells(context, transform, rows);
    double maxError = kInfinity;
    while (cells.refine()) {
      auto candidates = createCandidates(context, {}, kSize);
      cells.raiseBounds(candidates);
      maxError = 0;
      for (const auto& [index, bound] : candidates) {
        EXPECT(bound <= energies[index]);
        maxError = std::max(maxError, energies[index] - bound);
      }
      EXPECT(maxError < std::min(3 * spread, 0.05));
    }
    EXPECT(maxError < 1e-10);
  }
}

// More than half of the rows use symmetry; fewer use a pass.
TEST(tileBoundsAreLowerBoundsWithAndWithoutSymmetry) {
  for (const Index count : {kRowCount, kRowCount / 2}) {
    const auto metrics = {"euclidean", "sqeuclidean", "manhattan",
                          "chebyshev", "hamming",     "haversine"};
    expectLowerBounds(metrics, count == kRowCount ? 0.999 : 0.4, [&](Problem& problem) {
      auto candidates = createCandidates(problem.context, {}, count);
      Ranking ranking;
      raiseBoundsByTiles(problem.context, problem.data, problem.transform, candidates, ranking);
      return getBounds(candidates);
    });
  }
}

TEST(triangleBoundsAreLowerBounds) {
  expectLowerBounds(
      {"euclidean", "manhattan", "chebyshev", "hamming", "haversine"}, 0.1, [](Problem& problem) {
        const PointSpace space(problem.context, problem.transform, problem.rows);
        Array<double> row(kRowCount), bounds = Array<double>::Zero(kRowCount);
        for (Index pivot = 0; pivot < 10; ++pivot) {
          const double energy = space.computeRow(problem.context, pivot, row.data());
          for (Index i = 0; i < kRowCount; ++i)
            bounds[i] = std::max(bounds[i], computeTriangleBound(energy, energy, row[i], row[i]));
        }
        return bounds;
      });
}

}  // namespace exemplars
