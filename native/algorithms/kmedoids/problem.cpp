#include "algorithms/kmedoids/problem.h"

#include <cmath>

#include "core/summary.h"

namespace exemplars::kmedoids {

std::vector<double> normalizeWeights(const double* rawWeights, Index size) {
  std::vector<double> weights(size, 1);
  if (!rawWeights) return weights;
  // The caller may be overwriting them.
  std::transform(rawWeights, rawWeights + size, weights.begin(),
                 [](double weight) { return weight > 0 && weight < kInfinity ? weight : 0; });
  const int exponent = std::ilogb(std::max(std::ranges::max(weights), 1e-300));
  for (double& weight : weights) weight = std::ldexp(weight, -exponent);
  return weights;
}

Problem::Problem(Context& context, const TileSource& distances, const double* rawWeights,
                 const Settings& settings, Random& random, MedoidFinder findMedoid)
    : context(context),
      distances(distances),
      tuning(settings.tuning),
      constraints(settings.constraints),
      saveCheckpoint(settings.saveCheckpoint),
      findMedoid(std::move(findMedoid)),
      embedding(context, distances, random),
      candidates(settings.candidates),
      weights(normalizeWeights(rawWeights, distances.size())) {
  for (const Index item : embedding.order()) {
    if (weights[item] > 0) clients.push_back(item);
    totalWeight += weights[item];
  }
  validateTotalWeight(totalWeight);
  if (candidates.empty()) candidates = embedding.order();
  embedding.sort(candidates);
}

Assignment::Assignment(const Problem& problem, const Items& medoids, bool keepsNeighbours)
    : problem_(&problem), neighbours_(keepsNeighbours ? problem.distances.size() : 0) {
  Nearest unassigned{};
  std::fill_n(unassigned.distances, kRankCount, kMaxDistance);
  nearest_.assign(problem.distances.size(), unassigned);
  if (!medoids.empty()) add(medoids);
}

inline void Assignment::offerRow(Nearest& entry, const Tile& tile, const float* row,
                                 Index firstSlot) {
  for (Index first = 0; first < tile.sources; first += kGroupSize) {
    const Index last = std::min(first + kGroupSize, tile.sources);
    if (last - first == kGroupSize &&
        GroupVector::Map(row + first).minCoeff() >= entry.distances[kRankCount - 1]) {
      continue;
    }
    for (Index source = first; source < last; ++source) {
      float distance = row[source];
      const auto slot = static_cast<std::int32_t>(firstSlot + source);
      entry.slot = distance < entry.distances[0] ? slot : entry.slot;
      for (float& kept : entry.distances) {
        const float farther = std::max(kept, distance);
        kept = std::min(kept, distance);
        distance = farther;
      }
    }
  }
}

inline void Assignment::offerRow(Neighbours& entry, const Tile& tile, const float* row,
                                 Index firstSlot) {
  for (Index first = 0; first < tile.sources; first += kGroupSize) {
    const Index last = std::min(first + kGroupSize, tile.sources);
    if (last - first == kGroupSize &&
        GroupVector::Map(row + first).minCoeff() >= entry.back().distance) {
      continue;
    }
    for (Index source = first; source < last; ++source) {
      if (row[source] >= entry.back().distance) continue;
      std::size_t rank = entry.size() - 1;
      for (; rank > 0 && row[source] < entry[rank - 1].distance; --rank) {
        entry[rank] = entry[rank - 1];
      }
      entry[rank] = {row[source], static_cast<std::int32_t>(firstSlot + source)};
    }
  }
}

void Assignment::add(const Items& medoids) {
  const Items& items = problem_->embedding.order();
  const Index known = std::ssize(medoids_);
  problem_->distances.sweep(problem_->context, {medoids, items}, [&](const Tile& tile) {
    for (Index target = 0; target < tile.targets; ++target) {
      const Index item = items[tile.firstTarget + target];
      if (!hasNeighbours()) {
        offerRow(nearest_[item], tile, tile.row(target), known + tile.firstSource);
        continue;
      }
      Neighbours& neighbours = neighbours_[item];
      offerRow(neighbours, tile, tile.row(target), known + tile.firstSource);
      for (int rank = 0; rank < kRankCount; ++rank) {
        nearest_[item].distances[rank] = neighbours[rank].distance;
      }
      nearest_[item].slot = neighbours[0].slot;
    }
  });
  medoids_.insert(medoids_.end(), medoids.begin(), medoids.end());
  loss_ = 0;
  for (Index item = 0; item < std::ssize(nearest_); ++item) {
    loss_ += problem_->weights[item] * nearest(item);
  }
}

std::vector<Items> groupByCluster(const Assignment& assignment, const Items& items) {
  std::vector<Items> clusters(assignment.medoids().size());
  for (const Index item : items) clusters[assignment.slot(item)].push_back(item);
  return clusters;
}

}  // namespace exemplars::kmedoids
