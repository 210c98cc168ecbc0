// Each lower bound of the graph searches against Floyd–Warshall.
#include "algorithms/graph/ball_bounds.h"
#include "algorithms/graph/cell_bounds.h"
#include "algorithms/graph/detour_dijkstra.h"
#include "core/random.h"
#include "unit_test.h"

namespace exemplars::graph {
namespace {

constexpr Node kNodeCount = 60;

// A ring with random chords. The bits of `seed` choose direction, weights and the chord count.
struct RandomGraph {
  RandomGraph(int seed, bool hasLengths) : isDirected(seed & 1) {
    Random random(seed);
    distances.setConstant(kNodeCount, kNodeCount, kInfinity);
    distances.diagonal().setZero();
    for (Node edge = 0; edge < kNodeCount + (seed & 4 ? 90 : 6); ++edge) {
      const Node tail = edge < kNodeCount ? edge : random.below(kNodeCount);
      const Node head = edge < kNodeCount ? (edge + 1) % kNodeCount : random.below(kNodeCount);
      from.push_back(tail);
      to.push_back(head);
      lengths.push_back(1 + hasLengths * random.below(99));
      distances(tail, head) = std::min(distances(tail, head), lengths.back());
      if (!isDirected) distances(head, tail) = distances(tail, head);
    }
    for (Node via = 0; via < kNodeCount; ++via) {
      for (auto row : distances.rowwise())
        row = row.array().min(distances.row(via).array() + row[via]);
    }
    if (isWeighted = seed & 2; isWeighted) {
      for (double& weight : weights) weight = random.below(4) * random.uniform();
    }
    sums = distances * weights;
  }

  bool isDirected, isWeighted;
  std::vector<Node> from, to;
  std::vector<double> lengths;
  Matrix<double> distances;
  Vector<double> weights = Vector<double>::Ones(kNodeCount), sums;
};

bool isNear(double value, double expected, double tolerance) {
  return std::abs(value - expected) <= tolerance * expected;
}

// Energies and their bounds, summed over nodes and graphs.
struct Totals {
  double energy = 0, trimedBound = 0, cellBound = 0;
};

template <class T>
void checkCellBounds(const RandomGraph& input, int legCount, Totals& totals) {
  constexpr Index kCellSize = 3, kCellCount = kNodeCount / kCellSize;
  const double totalWeight = input.weights.sum();
  const Matrix<double> legs[] = {input.distances, input.distances.transpose()};
  Vector<double> energies = input.sums / totalWeight;
  if (legCount == 2) energies += legs[1] * input.weights / totalWeight;
  std::vector<double> cellWeights(kCellCount);
  for (Node node = 0; node < kNodeCount; ++node)
    cellWeights[node / kCellSize] += input.weights[node];
  CellBounds<T> bounds(cellWeights, totalWeight, legCount);

  // The sources of round r are the nodes r, r + 3, r + 6, …
  for (int round = 0; round < 2; ++round) {
    const auto getDistances = [&](int leg, Node node) -> DistanceBatch<double> {
      return legs[leg].col(node)(Eigen::seqN(round, kBatchSize, 3));
    };
    std::vector<DistanceBatch<double>> sums(kCellCount * legCount, DistanceBatch<double>::Zero());
    for (Node node = 0; node < kNodeCount; ++node) {
      for (int leg = 0; leg < legCount; ++leg)
        sums[node / kCellSize * legCount + leg] += input.weights[node] * getDistances(leg, node);
    }
    bounds.setRound(sums);

    for (Node node = 0; node < kNodeCount; ++node) {
      const DistanceBatch<T> distances[] = {getDistances(0, node).template cast<T>(),
                                            getDistances(1, node).template cast<T>()};
      const double trimedBound = bounds.computeTrimedBound(distances);
      const double cellBound = bounds.computeCellBound(distances);
      EXPECT(std::max(trimedBound, cellBound) <= energies[node] * (1 + kTieTolerance));
      double expected = 0;  // The formula in cell_bounds.h.
      for (Index index = 0; index < std::ssize(sums); ++index) {
        const auto gaps =
            (sums[index] - cellWeights[index / legCount] * getDistances(index % legCount, node))
                .eval();
        expected += std::max(0.0, gaps.maxCoeff()) / totalWeight;
      }
      EXPECT(std::abs(cellBound - expected) <= 1e-5 * energies[node]);
      EXPECT(cellBound >= trimedBound - 1e-5 * energies[node]);
      if (node % 3 == round && node / 3 < kBatchSize) {
        EXPECT(isNear(bounds.getEnergy(0, node / 3), energies[node], 1e-13));
        EXPECT(isNear(trimedBound, energies[node], 1e-13));
      }
      totals.energy += energies[node];
      totals.trimedBound += trimedBound;
      totals.cellBound += cellBound;
    }
  }
}

}  // namespace

TEST(ballBoundsNeverExceedTheHopSumsAndAreNotTrivial) {
  for (int seed = 0; seed < 64; ++seed) {
    test::SerialContext context;
    const RandomGraph input(seed, false);
    const CsrGraph graph(context, {kNodeCount, input.isDirected, input.from, input.to, {}});
    const Query query;
    const GraphTuning tuning;
    const std::span<const double> weights(input.weights.data(), input.isWeighted * kNodeCount);
    const SearchProblem problem{
        graph, graph.getLegs(Direction::kOut), weights, input.weights.sum(), query, tuning};
    const BallBounds bounds(context, problem, *problem.legs[0].forward);
    EXPECT(isNear(bounds.hubSum(), input.sums[graph.bfsOrder()[0]], 1e-13));

    double boundTotal = 0;
    for (Node node = 0; node < kNodeCount; ++node) {
      EXPECT(bounds.getSumBound(node) <= input.sums[node]);
      boundTotal += bounds.getSumBound(node);
      const Array<double> hops = input.distances.row(node).transpose();
      for (Index radius = 0; radius <= hops.maxCoeff(); ++radius) {
        const Array<double> outside = (hops > radius).select(input.weights.array(), 0);
        const double bound =
            bounds.getRemainderBound(node, radius, problem.totalWeight - outside.sum());
        EXPECT(bound <= (outside * hops).sum());
        EXPECT(bound >= (radius + 1) * outside.sum() - 1e-6);
      }
    }
    EXPECT(boundTotal > 0.4 * input.sums.sum());
  }
}

// A wide range rounds many detours to 0, and a narrow one clamps them.
TEST(detourBoundsNeverExceedTheEnergiesAndAreNotTrivial) {
  for (int seed = 0; seed < 48; ++seed) {
    test::SerialContext context;
    const RandomGraph input(seed, true);
    const CsrGraph graph(context,
                         {kNodeCount, input.isDirected, input.from, input.to, input.lengths});
    const Query query;
    const double ranges[] = {2.2, 30, 0.1};
    const GraphTuning tuning{.detourRange = ranges[seed / 16]};
    const std::span<const double> weights(input.weights.data(), input.isWeighted * kNodeCount);
    const SearchProblem problem{
        graph, graph.getLegs(Direction::kOut), weights, input.weights.sum(), query, tuning};
    const DetourGraph detours(context, problem, *problem.legs[0].forward);
    const std::vector<double> walkBounds = boundMeanDetours(context, problem, detours);
    const Vector<double> energies = input.sums / problem.totalWeight;

    DetourDijkstra search;
    Potential potential{std::vector<Potential::Value>(kNodeCount)};
    double walkTotal = 0;
    for (Node node = 0; node < kNodeCount; ++node) {
      EXPECT(detours.toEnergyBound(node, walkBounds[node]) <= energies[node]);
      walkTotal += detours.toEnergyBound(node, walkBounds[node]);
      auto complete = search.run(context, problem, detours, potential, node, kInfinity, 0);
      const double bound = detours.toEnergyBound(node, complete.meanDetour);
      EXPECT(bound <= energies[node]);
      if (seed < 16) EXPECT(isNear(bound, energies[node], 0.02));
      const double sufficientMean = 0.9 * complete.meanDetour;
      const auto partial =
          search.run(context, problem, detours, potential, node, sufficientMean, kNodeCount);
      EXPECT(std::min(sufficientMean, complete.meanDetour) <= partial.meanDetour &&
             partial.meanDetour <= complete.meanDetour);
      potential = std::move(*complete.potential);
    }
    if (seed < 16) EXPECT(walkTotal > 0.3 * energies.sum());
  }
}

TEST(trimedAndCellBoundsNeverExceedTheEnergiesAndAreNotTrivial) {
  Totals totals;
  for (int seed = 0; seed < 32; ++seed) {
    const RandomGraph input(seed, true);
    for (const int legCount : {1, 2}) {
      checkCellBounds<float>(input, legCount, totals);
      checkCellBounds<double>(input, legCount, totals);
    }
  }
  EXPECT(totals.trimedBound > 0.5 * totals.energy);
  // Cells close at least a tenth of the gap that trimed leaves.
  EXPECT(totals.energy - totals.cellBound < 0.9 * (totals.energy - totals.trimedBound));
}

}  // namespace exemplars::graph
