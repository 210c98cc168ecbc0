#include "algorithms/kmedoids/sampling.h"

#include <cmath>
#include <numeric>

namespace exemplars::kmedoids {
namespace {

// Each batch of seeds is this many times all before it. Smaller batches take more passes; larger
// ones put more seeds into the same gap.
constexpr Index kSeedGrowth = 3;
// The share of a sample that follows the loss; the rest is spread equally over the clusters.
constexpr double kLossShare = 0.5;

}  // namespace

void addSeeds(const Problem& problem, Assignment& assignment, Index k, Random& random) {
  if (std::ssize(assignment.medoids()) >= k) return;
  std::vector<bool> isMedoid(problem.distances.size());
  for (const Index item : assignment.medoids()) isMedoid[item] = true;
  // The candidates not yet drawn, with the time at which each would be.
  std::vector<std::pair<double, Index>> keys;
  for (const Index item : problem.candidates) {
    if (!isMedoid[item]) keys.emplace_back(0, item);
  }
  for (Index drawn = std::ssize(assignment.medoids()); drawn < k;) {
    const Index count = std::min(k - drawn, std::max<Index>(kSeedGrowth * drawn, kSeedGrowth));
    for (auto& [key, item] : keys) {
      problem.context.throwIfCancelled();
      const double mass = problem.weights[item] * assignment.nearest(item);
      key = mass > 0 ? -std::log(1 - random.uniform()) / mass : kInfinity;
    }
    std::partial_sort(keys.begin(), keys.begin() + count, keys.end());
    Items batch(count);
    for (Index i = 0; i < count; ++i) batch[i] = keys[i].second;
    keys.erase(keys.begin(), keys.begin() + count);
    problem.embedding.sort(batch);
    assignment.add(batch);
    drawn += count;
  }
}

void drawSystematic(std::span<const double> masses, Index count, Random& random,
                    FunctionRef<void(Index, double)> take) {
  const double stride = std::accumulate(masses.begin(), masses.end(), 0.0) / count;
  if (!(stride > 0)) return;
  Index drawn = 0;
  double cumulativeMass = 0, next = random.uniform() * stride;
  for (Index position = 0; position < std::ssize(masses); ++position) {
    cumulativeMass += masses[position];
    for (; drawn < count && next < cumulativeMass; next = (++drawn + random.uniform()) * stride) {
      take(position, stride / masses[position]);
    }
  }
}

Items drawStratified(Index size, Index count, Random& random) {
  Items indices(std::min(count, size));
  for (Index i = 0; i < std::ssize(indices); ++i) {
    const Index begin = i * size / std::ssize(indices), end = (i + 1) * size / std::ssize(indices);
    indices[i] = begin + random.below(end - begin);
  }
  return indices;
}

Clients sampleClients(const Problem& problem, const Assignment& assignment, const Items& items,
                      Index count, Random& random) {
  const Index k = std::ssize(assignment.medoids());
  std::vector<double> clusterWeights(k), masses;
  for (const Index item : items) clusterWeights[assignment.slot(item)] += problem.weights[item];
  for (const Index item : items) {
    const double weight = problem.weights[item];
    const double lossShare = weight * assignment.nearest(item) / assignment.loss();
    const double clusterShare = weight > 0 ? weight / clusterWeights[assignment.slot(item)] : 0;
    masses.push_back(kLossShare * lossShare + (1 - kLossShare) * clusterShare / k);
  }
  Clients sample;
  drawSystematic(masses, count, random, [&](Index position, double share) {
    const Index item = items[position];
    if (sample.items.empty() || sample.items.back() != item) {
      sample.items.push_back(item);
      sample.weights.push_back(0);
    }
    sample.weights.back() += share * problem.weights[item];
  });
  return sample;
}

}  // namespace exemplars::kmedoids
