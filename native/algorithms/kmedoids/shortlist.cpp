#include "algorithms/kmedoids/shortlist.h"

#include "algorithms/kmedoids/cluster_pruning.h"
#include "algorithms/kmedoids/sampling.h"

namespace exemplars::kmedoids {
namespace {

// No cluster gets much more than this many times its share, since its clients store all of it.
constexpr Index kMaxShares = 4;
// One probe for each such share of the loss that outliers have beyond Tuning::outlierRatio.
constexpr double kLossPerOutlierProbe = 2e-3;
constexpr double kOutlierShare = 0.1;
// In many dimensions groups of equal rows can be equidistant. All that lack a medoid then join one
// cluster, whose probes miss most of them. So this share more is drawn in proportion to the loss.
constexpr Index kMinEquidistantDimensions = 32;
constexpr double kDrawnShare = 0.08;

// Samples of the clusters, each a whole number of groups.
struct Probes {
  Items items;
  std::vector<std::int32_t> ids;  // The items again, narrow enough to compare by the vector.
  std::vector<float> weights, nearest, second;
  std::vector<std::int32_t> slots;                // For each group.
  std::vector<float> removals, outlierDistances;  // For each slot.
};

Probes drawProbes(const Problem& problem, const Assignment& assignment, Index count,
                  Random& random) {
  const std::vector<Items> clusters = groupByCluster(assignment, problem.clients);
  const Index minProbeCount = roundUp(ceilDiv(count, std::ssize(clusters)), kGroupSize);
  Probes probes;
  for (std::int32_t slot = 0; slot < std::ssize(clusters); ++slot) {
    problem.context.throwIfCancelled();
    const Items& members = clusters[slot];
    double weight = 0, loss = 0, excessLoss = 0;
    for (const Index item : members) {
      weight += problem.weights[item];
      loss += problem.weights[item] * assignment.nearest(item);
    }
    const double outlierDistance = weight > 0 ? problem.tuning.outlierRatio * loss / weight : 0;
    probes.outlierDistances.push_back(static_cast<float>(outlierDistance));
    std::vector<double> masses;  // The expected number of draws of each member.
    for (const Index item : members) {
      const double excess =
          std::max(assignment.nearest(item) - outlierDistance, 0.0) / assignment.loss();
      masses.push_back(problem.weights[item] *
                       (minProbeCount / weight + excess / kLossPerOutlierProbe));
      excessLoss += problem.weights[item] * excess;
    }
    const Index size =
        minProbeCount +
        static_cast<Index>(excessLoss / kLossPerOutlierProbe / kGroupSize + 0.5) * kGroupSize;
    float& removal = probes.removals.emplace_back(0);
    const auto add = [&](Index item, double probeWeight) {
      probes.items.push_back(item);
      probes.ids.push_back(static_cast<std::int32_t>(item));
      probes.weights.push_back(static_cast<float>(probeWeight));
      probes.nearest.push_back(assignment.nearest(item));
      probes.second.push_back(assignment.second(item));
      removal += probes.weights.back() * (probes.second.back() - probes.nearest.back());
    };
    if (std::ssize(members) <= size) {
      for (const Index item : members) add(item, problem.weights[item]);
    } else {
      drawSystematic(masses, size, random, [&](Index position, double share) {
        add(members[position], share * problem.weights[members[position]]);
      });
    }
    while (probes.items.size() % kGroupSize) add(probes.items.back(), 0);
    probes.slots.resize(probes.items.size() / kGroupSize, slot);
  }
  return probes;
}

// A candidate's sums so far, named as in swap_table.h.
struct Estimate {
  float gain = 0;
  float bestExchange;  // The highest extra − removal.
  float extra = 0;
  std::int32_t slot = -1;

  void add(const Probes& probes, Index candidate, const Tile& tile, const float* distances) {
    // Most groups are too far to matter; listing the others first saves mispredicted branches.
    std::int32_t near[kTileSources / kGroupSize], count = 0;
    for (std::int32_t offset = 0; offset < tile.sources; offset += kGroupSize) {
      const auto x = GroupVector::Map(distances + offset);
      near[count] = offset;
      count += (GroupVector::Map(&probes.second[tile.firstSource + offset]) - x).maxCoeff() > 0;
    }
    if (count == 0) return;
    GroupVector gains = GroupVector::Zero();
    for (const std::int32_t offset : std::span(near, count)) {
      const Index first = tile.firstSource + offset;
      const auto a = GroupVector::Map(&probes.nearest[first]);
      const auto b = GroupVector::Map(&probes.second[first]);
      // A probe stands for many clients, and the candidate is not on top of all those.
      GroupVector x;
#pragma omp simd
      for (int lane = 0; lane < kGroupSize; ++lane) {
        const float ownCost = a[lane], distance = distances[offset + lane];
        x[lane] =
            probes.ids[first + lane] == static_cast<std::int32_t>(candidate) ? ownCost : distance;
      }
      const auto weights = GroupVector::Map(&probes.weights[first]);
      gains += weights * (a - x.min(a));
      const std::int32_t owner = probes.slots[first / kGroupSize];
      extra = std::exchange(slot, owner) == owner ? extra : 0;
      extra += (weights * (b - x.max(a).min(b))).sum();
      bestExchange = std::max(bestExchange, extra - probes.removals[slot]);
    }
    gain += gains.sum();
  }
};

// The estimated profit of each candidate's best swap.
std::vector<float> estimateProfits(const Problem& problem, const Assignment& assignment,
                                   const Probes& probes, Random& random) {
  const bool isByCluster = assignment.hasNeighbours();
  const Items candidates =
      isByCluster ? sortByCluster(problem, assignment, problem.candidates) : problem.candidates;
  std::vector<Estimate> estimates(candidates.size(), {0, -std::ranges::min(probes.removals)});
  const TilePruner pruner =
      isByCluster ? createClusterPruner(problem, assignment, probes.items, candidates,
                                        ClientSide::kSources, problem.tuning.probeRecall, random)
                  : TilePruner(problem.context, problem.embedding, {probes.items, probes.second},
                               {candidates});
  const Sweep sweep{probes.items, candidates, &pruner, true};
  problem.distances.sweep(problem.context, sweep, [&](const Tile& tile) {
    for (Index target = 0; target < tile.targets; ++target) {
      const Index position = tile.firstTarget + target;
      estimates[position].add(probes, candidates[position], tile, tile.row(target));
    }
  });
  std::vector<float> profits(problem.distances.size());
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const Index item = candidates[i];
    const auto ownCost = static_cast<float>(problem.weights[item] * assignment.nearest(item));
    const float profit = estimates[i].gain + ownCost + estimates[i].bestExchange;
    profits[item] = std::isnan(profit) ? 0 : profit;
  }
  return profits;
}

// Moves the `count` items with the lowest key from one list to the other.
template <class Key>
void moveLowest(Items& from, Index count, const Key& key, Items& to) {
  const auto kept = from.end() - std::min(count, std::ssize(from));
  std::nth_element(from.begin(), kept, from.end(),
                   [&](Index a, Index b) { return std::pair(key(a), a) > std::pair(key(b), b); });
  to.insert(to.end(), kept, from.end());
  from.erase(kept, from.end());
}

}  // namespace

Items selectSwapCandidates(const Problem& problem, const Assignment& assignment, Index count,
                           Random& random) {
  const Index k = std::ssize(assignment.medoids());
  const Probes probes = drawProbes(problem, assignment, count, random);
  const std::vector<float> profits = estimateProfits(problem, assignment, probes, random);
  const auto byProfit = [&](Index item) { return -profits[item]; };
  const auto byDistance = [&](Index item) { return assignment.nearest(item); };

  Items pool = assignment.medoids(), remaining;
  const auto near = static_cast<Index>(problem.tuning.nearestShare * count / k) + 1;
  const auto local = static_cast<Index>(problem.tuning.localShare * count / k);
  for (Items& cluster : groupByCluster(assignment, problem.candidates)) {
    problem.context.throwIfCancelled();
    moveLowest(cluster, near, byDistance, pool);
    moveLowest(cluster, local, byProfit, pool);
    moveLowest(cluster, kMaxShares * count / k, byProfit, remaining);
  }
  moveLowest(remaining, std::max<Index>(count + k - std::ssize(pool), 0), byProfit, pool);
  Items outliers;
  std::ranges::copy_if(problem.candidates, std::back_inserter(outliers), [&](Index item) {
    return assignment.nearest(item) > probes.outlierDistances[assignment.slot(item)] &&
           profits[item] > 0;
  });
  moveLowest(outliers, static_cast<Index>(kOutlierShare * count), byProfit, pool);
  if (problem.distances.dimensions() >= kMinEquidistantDimensions) {
    std::vector<double> losses;
    for (const Index item : problem.candidates) {
      losses.push_back(problem.weights[item] * assignment.nearest(item));
    }
    drawSystematic(losses, static_cast<Index>(kDrawnShare * count), random,
                   [&](Index position, double) { pool.push_back(problem.candidates[position]); });
  }
  problem.embedding.sort(pool);
  return pool;
}

}  // namespace exemplars::kmedoids
