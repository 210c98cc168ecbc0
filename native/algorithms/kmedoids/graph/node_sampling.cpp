#include "algorithms/kmedoids/graph/node_sampling.h"

#include <cmath>

namespace exemplars::kmedoids {
namespace {

// Each batch of seeds is this many times all before it.
constexpr Index kNodeSeedGrowth = 3;
// A local shortlist has this many of the candidates nearest each medoid, itself included.
constexpr Index kNearestCount = 4;

// Keeps a mass finite.
constexpr double kMaxDistanceRatio = 1e100;

// Candidates with the time at which each would be drawn.
using DrawKeys = std::vector<std::pair<double, Index>>;

double drawKey(double mass, Random& random) {
  return mass > 0 ? -std::log(1 - random.uniform()) / mass : kInfinity;
}

Items takeFirstDraws(DrawKeys& keys, Index count) {
  count = std::min(count, std::ssize(keys));
  std::nth_element(keys.begin(), keys.begin() + count, keys.end());
  Items nodes;
  for (Index index = 0; index < count; ++index) nodes.push_back(keys[index].second);
  return nodes;
}

// For each node, the weight of its subtree less that of its heaviest child's.
std::vector<double> computeBranchWeights(Context& context, const GraphProblem& problem,
                                         const graph::Forest& forest) {
  graph::CancellationPoller poller(context);
  std::vector<double> weights = problem.weights, maxChildWeights(weights.size());
  for (auto node = forest.order.rbegin(); node != forest.order.rend(); ++node) {
    poller.poll();
    if (const Node parent = forest.parents[*node]; parent != *node) {
      weights[parent] += weights[*node];
      maxChildWeights[parent] = std::max(maxChildWeights[parent], weights[*node]);
    }
    weights[*node] -= maxChildWeights[*node];
  }
  return weights;
}

}  // namespace

NodeAssignment drawNodeSeeds(Context& context, const GraphProblem& problem,
                             const LocalSweeps& sweeps, Items medoids, Index k, Random& random) {
  graph::CancellationPoller poller(context);
  for (;;) {
    std::ranges::sort(medoids);
    NodeAssignment assignment =
        medoids.empty() ? NodeAssignment{} : sweeps.assign(context, medoids);
    const Index count = std::ssize(medoids);
    if (count >= k) return assignment;
    DrawKeys keys;
    keys.reserve(problem.candidates.size());
    auto medoid = medoids.begin();
    for (const Index node : problem.candidates) {
      poller.poll();
      if (medoid != medoids.end() && *medoid == node) {
        ++medoid;
        continue;
      }
      const double distance = count > 0 ? assignment.nearest[node] : 1;
      keys.emplace_back(drawKey(problem.catchments[node] * distance, random), node);
    }
    const Items batch =
        takeFirstDraws(keys, std::min(k - count, kNodeSeedGrowth * std::max<Index>(count, 1)));
    medoids.insert(medoids.end(), batch.begin(), batch.end());
  }
}

Items drawNodeShortlist(Context& context, const GraphProblem& problem, const LocalSweeps& sweeps,
                        const NodeAssignment& assignment, Index size, bool isLocal,
                        Random& random) {
  const Items& medoids = assignment.medoids;
  const Index k = std::ssize(medoids);
  const graph::Forest forest = problem.growForest(context, medoids);
  const std::vector<double> branchWeights = computeBranchWeights(context, problem, forest);
  graph::CancellationPoller poller(context);
  std::vector<Items> clusters(k);
  for (const Node node : forest.order) {
    poller.poll();
    const bool isMedoid = forest.distances[node] == 0 && std::ranges::binary_search(medoids, node);
    if (problem.catchments[node] >= 0 && !isMedoid) clusters[forest.labels[node]].push_back(node);
  }

  const double meanDistance = assignment.loss / problem.totalWeight;
  const std::uint64_t seed = random.bits();
  context.parallelFor(k, [&](Index label, int) {
    Items& nodes = clusters[label];
    // Whole batches, so that none spans two clusters.
    const double share = (1.0 / k + assignment.clusterLosses[label] / assignment.loss) / 2;
    const Index quota = std::max<Index>(std::llround(share * size / kGroupSize), 1) * kGroupSize;
    if (std::ssize(problem.candidates) > size && std::ssize(nodes) >= quota) {
      Random stream(seed, label);
      graph::CancellationPoller taskPoller(context);
      DrawKeys keys;
      for (const Index node : nodes) {
        taskPoller.poll();
        // High powers favour the main junctions.
        const double weight = branchWeights[node] + problem.catchments[node];
        const double ratio = std::min(forest.distances[node] / meanDistance, kMaxDistanceRatio);
        const double root = isLocal ? weight : weight * weight * ratio;
        const bool isNearest = isLocal && std::ssize(keys) + 1 < kNearestCount;
        keys.emplace_back(isNearest ? -1 : drawKey(root * root, stream), node);
      }
      nodes = takeFirstDraws(keys, quota - 1);
    }
    nodes.push_back(medoids[label]);
    std::ranges::sort(nodes, {}, [&](Index node) { return sweeps.getRank(node); });
  });

  Items labels = createIndexRange(k), shortlist;
  std::ranges::sort(labels, {}, [&](Index label) { return sweeps.getRank(medoids[label]); });
  for (const Index label : labels)
    shortlist.insert(shortlist.end(), clusters[label].begin(), clusters[label].end());
  return shortlist;
}

}  // namespace exemplars::kmedoids
