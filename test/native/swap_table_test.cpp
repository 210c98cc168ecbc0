#include "algorithms/kmedoids/swap_table.h"

#include "spaces/point_tiles.h"
#include "unit_test.h"

namespace exemplars::kmedoids {
namespace {

// Integer points under the Manhattan metric, so that costs are exact and ties are common.
struct Instance {
  Instance(Index size, float reach, Index minShardedLinks, Random& random)
      : points(size, 2), reach(reach) {
    for (double& value : points.reshaped()) value = static_cast<double>(random.below(30));
    const MetricTransform transform{*Metric::find("manhattan"), 2, 1, 1, Array<double>::Zero(2)};
    const PointTiles tiles(context, transform, Points::of(points), Precision::kExact);
    const LandmarkEmbedding embedding(context, tiles, random);
    clients = {embedding.order(), {}, std::vector<float>(size, reach)};
    for (Index i = 0; i < size; ++i) clients.weights.push_back(1.0 + random.below(3));
    const TilePruner pruner(context, embedding, {clients.items}, {clients.items, clients.reach});
    costs.emplace(context, tiles, pruner, embedding.order(), clients, 1e9, minShardedLinks);
  }

  // By brute force, in the units of the cost matrix.
  double computeLoss(const Solution::Medoids& medoids) const {
    double loss = 0;
    for (Index client = 0; client < costs->clients(); ++client) {
      double nearest = reach;
      for (const std::int32_t medoid : medoids) {
        const auto offset = points.row(clients.items[client]) - points.row(costs->item(medoid));
        nearest = std::min(nearest, offset.lpNorm<1>());
      }
      loss += nearest * costs->cap(client) / reach;
    }
    return loss;
  }

  test::SerialContext context;
  Matrix<double> points;
  float reach;
  Clients clients;
  std::optional<CostMatrix> costs;
};

void expectExactProfits(Index size, std::int32_t k, float reach, Index minShardedLinks) {
  Random random(size);
  Instance instance(size, reach, minShardedLinks, random);
  Solution::Medoids start(k);
  std::iota(start.begin(), start.end(), 0);
  Solution solution(instance.context, *instance.costs, start);
  SwapTable table(instance.context, solution);
  for (int step = 0; step < 12; ++step) {
    table.update(solution);
    const double loss = instance.computeLoss(solution.medoids());
    EXPECT(solution.loss() == loss);
    std::vector<Cost> removals;
    solution.computeRemovals(removals);
    const auto cheapestSlot = std::ranges::min_element(removals) - removals.begin();
    double maxProfit = 0;
    for (std::int32_t candidate = 0; candidate < size; ++candidate) {
      if (solution.isMedoid(candidate)) continue;
      double expected = -kInfinity;
      for (std::int32_t slot = 0; slot < k; ++slot) {
        Solution::Medoids swapped = solution.medoids();
        swapped[slot] = candidate;
        const double profit = loss - instance.computeLoss(swapped);
        Swap swap{candidate, slot};
        solution.computeProfits({&swap, 1});
        EXPECT(swap.profit == profit);
        expected = std::max(expected, profit);
      }
      EXPECT(table.findBestSwap(solution, candidate, removals, cheapestSlot).profit == expected);
      maxProfit = std::max(maxProfit, expected);
    }
    table.markAllGroupsDirty();
    EXPECT(table.selectGroups() == 1);
    const std::vector<Swap>& proposals = table.proposeSwaps(solution, 0, -1);
    EXPECT((proposals.empty() ? 0 : proposals[0].profit) == maxProfit);

    // Alternate between an improving swap and a batch of arbitrary ones.
    std::vector<Swap> batch;
    if (step % 2 == 0 && !proposals.empty()) batch.push_back(proposals[0]);
    for (std::int32_t slot = 0; step % 2 == 1 && slot < k; slot += 1 + step % 3) {
      const auto candidate = static_cast<std::int32_t>(random.below(size));
      if (!solution.isMedoid(candidate) && !std::ranges::count(batch, candidate, &Swap::candidate))
        batch.push_back({candidate, slot});
    }
    solution.apply(batch);
  }
}

// With a stored table, and with shards.
void expectExactProfits(Index size, std::int32_t k, float reach) {
  expectExactProfits(size, k, reach, size * size);
  expectExactProfits(size, k, reach, 0);
}

}  // namespace

TEST(swapTableHoldsTheExactProfitOfEverySwap) { expectExactProfits(70, 5, 64); }
TEST(swapTableHandlesTwoMedoids) { expectExactProfits(17, 2, 64); }
TEST(swapTableHandlesClientsBeyondTheirReach) { expectExactProfits(120, 9, 4); }

}  // namespace exemplars::kmedoids
