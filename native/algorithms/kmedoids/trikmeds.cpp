#include "algorithms/kmedoids/trikmeds.h"

#include "algorithms/medoid/medoid.h"
#include "core/subtask_context.h"
#include "core/summary.h"
#include "spaces/items/item_subspace.h"

namespace exemplars::kmedoids {
namespace {

// The loss falls in every round, so this only guards against rounding.
constexpr int kMaxTrikmedsRounds = 1000;

// Some of a space's items, as a space of their own.
class Subspace final : public Space {
 public:
  Subspace(const Space& parent, const Items& members, const double* weights)
      : Space({std::ssize(members), weights, computeTotalWeight(weights, std::ssize(members)),
               parent.traits().isSymmetric,
               parent.traits().isSymmetric && parent.traits().hasTriangleInequality}),
        parent_(parent),
        members_(members) {}

  double computeRow(Context& context, Index from, double* out) const override {
    parent_.computePartialRow(context, members_[from], members_, out);
    return computeWeightedMean(out);
  }

 private:
  const Space& parent_;
  const Items& members_;
};

class Trikmeds {
 public:
  Trikmeds(const Problem& problem, const Assignment& start, double epsilon, std::uint64_t seed)
      : problem_(problem),
        epsilon_(epsilon),
        seed_(seed),
        medoids_(start.medoids()),
        isCandidate_(problem.distances.size()),
        slotOfMedoid_(problem.distances.size(), -1),
        changed_(medoids_.size(), true) {
    for (const Index item : problem.candidates) isCandidate_[item] = true;
    for (Index item = 0; item < problem.distances.size(); ++item) {
      nearest_.push_back({start.nearest(item), start.slot(item)});
    }
    for (std::int32_t slot = 0; slot < std::ssize(medoids_); ++slot) {
      slotOfMedoid_[medoids_[slot]] = slot;
    }
  }

  Fit run() {
    std::vector<bool> moved(medoids_.size(), true);
    bool converged = false;
    int round = 0;
    for (; round < kMaxTrikmedsRounds && !converged; ++round) {
      problem_.context.reportProgress("alternating", round / (round + 10.0));
      assign(moved);
      moved = update();
      converged = std::count(moved.begin(), moved.end(), true) == 0;
    }
    double loss = 0;
    for (const Index item : problem_.clients)
      loss += problem_.weights[item] * nearest_[item].distance;
    return {medoids_, describeSearch("trikmeds", round, converged), loss / problem_.totalWeight};
  }

 private:
  struct Nearest {
    float distance;
    std::int32_t slot;
  };

  // An item whose own medoid stayed can only be won by one that moved.
  void assign(const std::vector<bool>& moved) {
    Items movedMedoids, itemsOfMoved, otherItems;
    for (std::size_t slot = 0; slot < medoids_.size(); ++slot) {
      if (moved[slot]) movedMedoids.push_back(medoids_[slot]);
    }
    for (const Index item : problem_.embedding.order()) {
      (moved[nearest_[item].slot] ? itemsOfMoved : otherItems).push_back(item);
    }
    const std::vector<Nearest> before = nearest_;
    compare(medoids_, itemsOfMoved);
    compare(movedMedoids, otherItems);
    // A medoid stays in its own cluster, even on top of another.
    for (const Index medoid : medoids_) nearest_[medoid] = {0, slotOfMedoid_[medoid]};
    for (std::size_t item = 0; item < nearest_.size(); ++item) {
      if (nearest_[item].slot == before[item].slot) continue;
      changed_[nearest_[item].slot] = changed_[before[item].slot] = true;
    }
  }

  void compare(Items medoids, const Items& items) {
    if (items.empty()) return;
    problem_.embedding.sort(medoids);
    std::vector<float> reaches;
    for (const Index item : items) {
      reaches.push_back(static_cast<float>(nearest_[item].distance / (1 + epsilon_)));
    }
    const TilePruner pruner(problem_.context, problem_.embedding, {medoids}, {items, reaches});
    problem_.distances.sweep(problem_.context, {medoids, items, &pruner}, [&](const Tile& tile) {
      for (Index target = 0; target < tile.targets; ++target) {
        Nearest& entry = nearest_[items[tile.firstTarget + target]];
        for (Index source = 0; source < tile.sources; ++source) {
          const float distance = tile.row(target)[source];
          if (distance > entry.distance) continue;
          const Index medoid = medoids[tile.firstSource + source];
          if (distance < entry.distance || medoid < medoids_[entry.slot]) {
            entry = {distance, slotOfMedoid_[medoid]};
          }
        }
      }
    });
  }

  // Returns which medoids moved.
  std::vector<bool> update() {
    std::vector<Items> clusters(medoids_.size());
    for (Index item = 0; item < std::ssize(nearest_); ++item) {
      if (changed_[nearest_[item].slot]) clusters[nearest_[item].slot].push_back(item);
    }
    changed_.assign(medoids_.size(), false);
    Items result(medoids_.size());
    problem_.context.parallelFor(std::ssize(medoids_), [&](Index slot, int) {
      result[slot] = findClusterMedoid(clusters[slot], medoids_[slot]);
    });
    std::vector<bool> moved(medoids_.size());
    for (std::int32_t slot = 0; slot < std::ssize(medoids_); ++slot) {
      moved[slot] = result[slot] != medoids_[slot] && move(slot, result[slot], clusters[slot]);
    }
    return moved;
  }

  Index findClusterMedoid(const Items& members, Index current) const {
    if (!problem_.constraints.canRemove(current)) return current;
    Query query{.epsilon = epsilon_, .seed = seed_};
    double weight = 0;
    for (Index position = 0; position < std::ssize(members); ++position) {
      if (isCandidate_[members[position]]) query.candidates.push_back(position);
      weight += problem_.weights[members[position]];
    }
    if (weight == 0) return current;
    if (query.candidates.size() == members.size()) query.candidates.clear();
    return members[problem_.findMedoid(members, query)];
  }

  // Refuses an approximate medoid that is no better than the present one.
  bool move(std::int32_t slot, Index medoid, const Items& members) {
    std::vector<float> distances(members.size());
    problem_.distances.sweep(problem_.context, {{&medoid, 1}, members}, [&](const Tile& tile) {
      for (Index i = 0; i < tile.targets; ++i) distances[tile.firstTarget + i] = *tile.row(i);
    });
    double lossChange = 0;
    for (std::size_t i = 0; i < members.size(); ++i) {
      lossChange += problem_.weights[members[i]] * (distances[i] - nearest_[members[i]].distance);
    }
    if (epsilon_ > 0 && lossChange >= 0) return false;
    for (std::size_t i = 0; i < members.size(); ++i) nearest_[members[i]].distance = distances[i];
    slotOfMedoid_[medoids_[slot] = medoid] = slot;
    return true;
  }

  const Problem& problem_;
  double epsilon_;
  std::uint64_t seed_;
  Items medoids_;
  std::vector<Nearest> nearest_;
  std::vector<bool> isCandidate_;
  std::vector<std::int32_t> slotOfMedoid_;
  std::vector<bool> changed_;  // Clusters with other members than at their last update.
};

}  // namespace

Fit fitByTrikmeds(const Problem& problem, const Assignment& start, double epsilon, Random& random) {
  return Trikmeds(problem, start, epsilon, random.bits()).run();
}

Fit fitOne(const Problem& problem, Random& random) {
  const Index size = problem.distances.size();
  Query query{.seed = random.bits()};
  if (std::ssize(problem.candidates) < size) query.candidates = problem.candidates;
  std::ranges::sort(query.candidates);
  return {{problem.findMedoid(createIndexRange(size), query)}, {"medoid"}};
}

MedoidFinder createMedoidFinder(Context& context, const Points& rows, Metric metric) {
  return [&context, rows, metric](const Items& members, const Query& query) {
    const Sample cluster = MemoryDataset(rows).gather(context, members);
    SubtaskContext subtask(context);
    return findMedoids(subtask, MemoryDataset(cluster.points()), metric, query).top[0].index;
  };
}

MedoidFinder createMedoidFinder(Context& context, const Space& space) {
  return [&](const Items& members, const Query& query) {
    SubtaskContext subtask(context);
    if (std::ssize(members) == space.size()) return findMedoids(subtask, space, query).top[0].index;
    std::vector<double> weights(members.size(), 1);
    if (const double* all = space.traits().weights) {
      std::ranges::transform(members, weights.begin(), [&](Index item) { return all[item]; });
    }
    if (const ItemSpace* items = asItemSpace(space))
      return findMedoids(subtask, ItemSubspace(*items, members, weights.data()), query)
          .top[0]
          .index;
    return findMedoids(subtask, Subspace(space, members, weights.data()), query).top[0].index;
  };
}

}  // namespace exemplars::kmedoids
