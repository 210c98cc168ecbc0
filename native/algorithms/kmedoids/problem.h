// Choose k of the candidates so that the loss, Σ weight(j)·distance(nearest medoid, j), is least.
#pragma once

#include <array>
#include <functional>

#include "algorithms/kmedoids/checkpoint.h"
#include "algorithms/kmedoids/constraints.h"
#include "algorithms/kmedoids/tuning.h"
#include "algorithms/medoid/ranking.h"
#include "core/diagnostics.h"
#include "spaces/landmarks.h"

namespace exemplars::kmedoids {

using namespace tiles;

// The medoid of `members`. The query and the result hold positions in that list.
using MedoidFinder = std::function<Index(const Items& members, const Query& query)>;

enum class Algorithm { kSwaps, kTrikmeds };

struct Settings {
  Algorithm algorithm = Algorithm::kSwaps;
  double epsilon = 0;
  Items candidates{};  // Empty for all items.
  Tuning tuning{};
  // The initial medoids are an earlier model's, so a fit that has any uses refit() of refit.h.
  bool isRefit = false;
  Constraints constraints{};
  CheckpointSaver saveCheckpoint = ignoreCheckpoint;
};

// A copy of `size` weights, scaled so that the largest is about 1. Null stands for weights of 1.
std::vector<double> normalizeWeights(const double* rawWeights, Index size);

// What every fit on the same items shares, whatever its k.
struct Problem {
  // `weights` is null for weights of 1.
  Problem(Context& context, const TileSource& distances, const double* weights,
          const Settings& settings, Random& random, MedoidFinder findMedoid = {});

  Context& context;
  const TileSource& distances;
  const Tuning& tuning;
  const Constraints& constraints;
  const CheckpointSaver& saveCheckpoint;
  MedoidFinder findMedoid;
  LandmarkEmbedding embedding;
  // Both in the embedding's order. Clients are the items with a weight.
  Items clients, candidates;
  std::vector<double> weights;  // For each item; the largest is about 1.
  double totalWeight = 0;
};

struct Fit {
  Items medoids;
  Diagnostics diagnostics;
  double meanDistance = 0;  // From the medoids, as the tiles have it.
};

inline Diagnostics describeSearch(const char* algorithm, Index iterations, bool converged) {
  return {algorithm, iterations,
          converged ? TerminationReason::kConverged : TerminationReason::kMaxIterations};
}

// Each item's nearest medoids.
class Assignment {
 public:
  // Costs are kept for candidates nearer than a client's medoid of this rank. A higher rank lets
  // the search stray further from the assignment, and takes more memory.
  static constexpr int kRankCount = 4;

  struct Neighbour {
    float distance = kMaxDistance;
    std::int32_t slot = 0;
  };
  // An item's nearest medoids, nearest first.
  using Neighbours = std::array<Neighbour, 12>;

  explicit Assignment(const Problem& problem, const Items& medoids = {},
                      bool keepsNeighbours = false);

  void add(const Items& medoids);

  const Items& medoids() const { return medoids_; }
  double loss() const { return loss_; }
  double meanDistance() const { return loss_ / problem_->totalWeight; }
  std::int32_t slot(Index item) const { return nearest_[item].slot; }
  float nearest(Index item) const { return nearest_[item].distances[0]; }
  // These are kMaxDistance where there are too few medoids.
  float second(Index item) const { return nearest_[item].distances[1]; }
  float reach(Index item) const { return nearest_[item].distances[kRankCount - 1]; }

  bool hasNeighbours() const { return !neighbours_.empty(); }
  const Neighbours& getNeighbours(Index item) const { return neighbours_[item]; }

 private:
  struct Nearest {
    float distances[kRankCount];
    std::int32_t slot;
  };

  static void offerRow(Nearest& entry, const Tile& tile, const float* row, Index firstSlot);
  static void offerRow(Neighbours& entry, const Tile& tile, const float* row, Index firstSlot);

  const Problem* problem_;
  Items medoids_;
  std::vector<Nearest> nearest_;
  std::vector<Neighbours> neighbours_;
  double loss_ = 0;
};

// For each slot, those of `items` whose nearest medoid it holds.
std::vector<Items> groupByCluster(const Assignment& assignment, const Items& items);

}  // namespace exemplars::kmedoids
