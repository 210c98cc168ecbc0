#include "algorithms/kmedoids/cluster_pruning.h"

#include <atomic>

#include "algorithms/kmedoids/sampling.h"

namespace exemplars::kmedoids {
namespace {

// A slack is stored as a byte. A candidate's nearest medoid gives the lowest kStepsPerRank values,
// and each further one the next. kUnknownSlack is for medoids that are no client's neighbours.
constexpr int kStepsPerRank = 64, kRankCount = 3, kUnknownSlack = kStepsPerRank * kRankCount;
// Keeps the rows of a far, rare cluster together, whichever medoids are their nearest.
constexpr int kMinSlack = 1;
// The sample has this many candidates, and k clients or this many. About 2 / k of its pairs are
// near.
constexpr Index kSampledCandidates = 2048, kMinSampledClients = 96;
// Benefits are summed as integers, so that the order of the threads does not matter.
constexpr float kBenefitScale = 1024;
constexpr Index kBlocksPerTask = 8;

// Consecutive items that one side of a tile holds.
struct Blocks {
  const Items& items;
  Index size;

  Index count() const { return ceilDiv(std::ssize(items), size); }
  std::span<const Index> operator[](Index block) const {
    return std::span(items).subspan(block * size, std::min(size, std::ssize(items) - block * size));
  }
};

// For each block of clients and each block of candidates, the least slack of any pair.
Matrix<std::uint8_t> computeSlacks(Context& context, const Assignment& assignment, Blocks clients,
                                   Blocks candidates) {
  const Index k = std::ssize(assignment.medoids());
  // For each rank and slot, the blocks with candidates that have that neighbour, and the distance
  // of the farthest.
  std::vector<std::vector<std::pair<Index, float>>> radii(kRankCount * k);
  context.parallelFor(kRankCount, [&](Index rank, int) {
    for (Index block = 0; block < candidates.count(); ++block) {
      for (const Index item : candidates[block]) {
        const auto [distance, slot] = assignment.getNeighbours(item)[rank];
        auto& list = radii[rank * k + slot];
        if (list.empty() || list.back().first != block) list.emplace_back(block, 0.0F);
        list.back().second = std::max(list.back().second, distance);
      }
    }
  });
  context.reserveMemory(2.0 * clients.count() * candidates.count(), "the list of near tiles");
  Matrix<std::uint8_t> slacks(clients.count(), candidates.count());
  context.parallelForRanges(clients.count(), kBlocksPerTask, [&](Index first, Index count) {
    slacks.middleRows(first, count).setConstant(kUnknownSlack);
    Array<float> gaps(k);
    for (Index block = first; block < first + count; ++block) {
      gaps.setConstant(kMaxDistance);
      for (const Index client : clients[block]) {
        for (const auto [distance, slot] : assignment.getNeighbours(client)) {
          gaps[slot] = std::min(gaps[slot], distance - assignment.second(client));
        }
      }
      for (Index slot = 0; slot < k; ++slot) {
        for (int rank = 0; rank < kRankCount && gaps[slot] < kMaxDistance; ++rank) {
          for (const auto& [candidateBlock, radius] : radii[rank * k + slot]) {
            const float ratio = gaps[slot] > 0 ? std::min(gaps[slot] / radius, 1.0F) : 0;
            const int steps = static_cast<int>(std::ceil(ratio * (kStepsPerRank - 1)));
            std::uint8_t& slack = slacks(block, candidateBlock);
            slack = std::min(slack, static_cast<std::uint8_t>(rank * kStepsPerRank + steps));
          }
        }
      }
    }
  });
  return slacks;
}

// The least slack that keeps the share `recall` of the benefit in a sample of pairs.
int calibrateSlack(const Problem& problem, const Assignment& assignment, Blocks clients,
                   Blocks candidates, const Matrix<std::uint8_t>& slacks, double recall,
                   Random& random) {
  const Index clientCount = std::max(kMinSampledClients, std::ssize(assignment.medoids()));
  const Items clientPositions = drawStratified(std::ssize(clients.items), clientCount, random);
  const Items candidatePositions =
      drawStratified(std::ssize(candidates.items), kSampledCandidates, random);
  const Items sources = selectItems(clients.items, clientPositions);
  const Items targets = selectItems(candidates.items, candidatePositions);
  std::vector<std::atomic<Index>> benefits(kUnknownSlack + 1);
  problem.distances.sweep(problem.context, {sources, targets}, [&](const Tile& tile) {
    for (Index source = tile.firstSource; source < tile.firstSource + tile.sources; ++source) {
      const float second = assignment.second(sources[source]);
      for (Index target = tile.firstTarget; target < tile.firstTarget + tile.targets; ++target) {
        const float distance = tile.row(target - tile.firstTarget)[source - tile.firstSource];
        if (distance >= second || sources[source] == targets[target]) continue;
        const int slack = slacks(clientPositions[source] / clients.size,
                                 candidatePositions[target] / candidates.size);
        benefits[slack] += static_cast<Index>(kBenefitScale * (1 - distance / second));
      }
    }
  });
  const Index total = std::accumulate(benefits.begin(), benefits.end(), Index{0});
  if (total == 0) return kUnknownSlack;
  int slack = 0;
  for (Index kept = benefits[0]; kept < recall * total && slack < kUnknownSlack;) {
    kept += benefits[++slack];
  }
  return std::max(slack, kMinSlack);
}

}  // namespace

bool usesClusterPruning(const Problem& problem, Index k) {
  // The time of a distance apart from its coordinates, in coordinates.
  constexpr double kOverheadDimensions = 16;
  const Tuning& tuning = problem.tuning;
  const Index dimensions = problem.distances.dimensions();
  const double clientCount = static_cast<double>(problem.clients.size());
  const double poolSize =
      std::min(1.0 * problem.candidates.size(), tuning.maxExhaustiveNeighbours * k);
  return dimensions >= tuning.minPrunedDimensions && k >= tuning.minPrunedMedoids &&
         clientCount * problem.candidates.size() > tuning.maxExhaustivePointPairs &&
         clientCount * poolSize * (dimensions + kOverheadDimensions) >= tuning.minPrunedProducts;
}

Items sortByCluster(const Problem& problem, const Assignment& assignment, const Items& items) {
  const Items& medoids = assignment.medoids();
  Items slots = createIndexRange(std::ssize(medoids)), sorted;
  std::ranges::sort(slots, {},
                    [&](Index slot) { return problem.embedding.getRank(medoids[slot]); });
  std::vector<Items> clusters = groupByCluster(assignment, items);
  problem.context.parallelForRanges(
      std::ssize(clusters), kBlocksPerTask, [&](Index first, Index count) {
        for (Items& cluster : std::span(clusters).subspan(first, count)) {
          std::ranges::stable_sort(cluster, {}, [&](Index item) {
            return problem.embedding.getRank(medoids[assignment.getNeighbours(item)[1].slot]);
          });
        }
      });
  for (const Index slot : slots) {
    sorted.insert(sorted.end(), clusters[slot].begin(), clusters[slot].end());
  }
  return sorted;
}

TilePruner createClusterPruner(const Problem& problem, const Assignment& assignment,
                               const Items& clients, const Items& candidates, ClientSide side,
                               double recall, Random& random) {
  const bool areTargets = side == ClientSide::kTargets;
  const Blocks clientBlocks{clients, areTargets ? kStripSize : kGroupSize};
  const Blocks candidateBlocks{candidates, areTargets ? kGroupSize : kStripSize};
  Matrix<std::uint8_t> flags =
      computeSlacks(problem.context, assignment, clientBlocks, candidateBlocks);
  const int maxSlack =
      calibrateSlack(problem, assignment, clientBlocks, candidateBlocks, flags, recall, random);
  for (std::uint8_t& flag : std::span(flags.data(), flags.size())) flag = flag <= maxSlack;
  if (!areTargets) flags.transposeInPlace();
  return TilePruner(std::move(flags));
}

}  // namespace exemplars::kmedoids
