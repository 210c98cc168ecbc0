#include "algorithms/kmedoids/swap_search.h"

#include <unordered_set>

#include "algorithms/kmedoids/cluster_pruning.h"
#include "algorithms/kmedoids/iterated_search.h"
#include "algorithms/kmedoids/sampling.h"
#include "algorithms/kmedoids/shortlist.h"

namespace exemplars::kmedoids {
namespace {

// Each round may do this share of the work of the one before.
constexpr double kWorkDecay = 0.5;
// The first rounds anneal even where that work is too little for it. Later ones gain little by it.
constexpr double kMinFills = 8;
constexpr int kAnnealedRounds = 2;
// The limit on failures counts this many medoids more than there are.
constexpr Index kExtraFailureMedoids = 10;

// Costs are rounded relative to the loss, so a round that divides it by this much is repeated.
constexpr double kMaxLossReduction = 16;
// Of the clients to the candidates.
constexpr Index kMinPrunedSampleRatio = 2;
// After a round that lowers the loss by a larger share, another always follows.
constexpr double kMaxExtrapolatedGain = 0.005;
constexpr int kMaxRounds = 30;
// Of the mean cluster's loss.
constexpr double kNegligibleLossShare = 0.01;

class SwapSearch {
 public:
  SwapSearch(const Problem& problem, Assignment start, const SwapOptions& options, Random& random)
      : problem_(problem),
        tuning_(problem.tuning),
        options_(options),
        random_(random),
        best_(std::move(start)),
        k_(std::ssize(best_.medoids())),
        clients_(static_cast<double>(problem.clients.size())),
        candidates_(static_cast<double>(problem.candidates.size())),
        work_(std::max(options.minWork,
                       std::min(tuning_.workPerPair * clients_ * candidates_, tuning_.maxWork))),
        usesRelaxation_(options.allowsRelaxation && clients_ >= tuning_.minRelaxedClients &&
                        clients_ <= tuning_.maxRelaxedClients) {}

  Fit run() {
    Clients allClients{problem_.clients, {}, {}};
    for (const Index item : problem_.clients) allClients.weights.push_back(problem_.weights[item]);
    if (canImprove()) searchSample();
    if (usesRelaxation_) {
      relaxationWork_ = tuning_.relaxationWork;
      work_ = tuning_.relaxedSearchShare * options_.minWork;
    }

    const Index shortlist = std::max(tuning_.minShortlistSize, tuning_.shortlistSizePerMedoid * k_);
    bool converged = false, isExhaustive = true;
    int round = 0, annealedRounds = 0;
    double previousGain = 0;
    for (; round < kMaxRounds && !converged && canImprove(); ++round) {
      problem_.context.reportProgress("swapping", (round + 1.0) / (round + 3.0));
      if (annealedRounds++ == kAnnealedRounds) fills_ = 0;
      const double before = best_.loss();
      const bool triesAll = canTryAllCandidates(shortlist);
      isExhaustive = triesAll && !best_.hasNeighbours();
      if (isExhaustive) {
        converged = improve(problem_.candidates, allClients);
      } else {
        const bool isWithinReach =
            improve(triesAll ? problem_.candidates : selectPool(shortlist, round), allClients);
        // A pruned round takes as long as several assignments, so none is spent on confirming a
        // trend: gains fall about geometrically.
        const double gain = 1 - best_.loss() / before;
        const double trend =
            best_.hasNeighbours() && gain < std::min(previousGain, kMaxExtrapolatedGain)
                ? gain / previousGain
                : 1;
        converged = (isWithinReach || gain > 0) && gain * trend <= options_.tolerance;
        previousGain = gain;
      }
      if (best_.loss() > before / kMaxLossReduction) continue;
      converged = false;
      --annealedRounds;
      work_ /= kWorkDecay;
    }
    if (best_.loss() == 0) selectLowestDuplicates();
    const char* algorithm = best_.hasNeighbours() ? "prunedSwap"
                            : isExhaustive        ? "swap"
                                                  : "shortlistSwap";
    return {best_.medoids(), describeSearch(algorithm, round, converged || best_.loss() == 0),
            best_.meanDistance()};
  }

 private:
  // Once the distances no longer resolve the clusters, the caller fits again at a higher precision.
  bool canImprove() const {
    return best_.loss() > 0 && problem_.distances.resolves(best_.meanDistance());
  }

  void searchSample() {
    const Index size = std::min(std::max(tuning_.minSampleSize, tuning_.sampleSizePerMedoid * k_),
                                static_cast<Index>(tuning_.maxSampleShare * clients_));
    const Index count =
        std::max(tuning_.minSampleCandidates, tuning_.sampleCandidatesPerMedoid * k_);
    // A sample with few clients for each medoid mostly fits its own noise, which costs a pruned
    // search more time than it saves.
    if (size < (best_.hasNeighbours() ? kMinPrunedSampleRatio : 1) * count) return;
    // The relaxation settles the regions itself, and only needs a fair start.
    if (usesRelaxation_) work_ = 0;
    Clients sample = sampleClients(problem_, best_, problem_.clients, size, random_);
    Items pool = sampleClients(problem_, best_, problem_.candidates, count, random_).items;
    pool.insert(pool.end(), best_.medoids().begin(), best_.medoids().end());
    problem_.embedding.sort(pool);
    improve(pool, sample);
    reachFactor_ = 1;
  }

  // The relaxation can move many medoids at once, so it first gets candidates everywhere.
  Items selectPool(Index shortlist, int round) {
    Items pool = selectSwapCandidates(problem_, best_, shortlist, random_);
    if (!usesRelaxation_ || round > 0) return pool;
    const Items spread =
        sampleClients(problem_, best_, problem_.candidates, shortlist, random_).items;
    pool.insert(pool.end(), spread.begin(), spread.end());
    problem_.embedding.sort(pool);
    return pool;
  }

  bool canTryAllCandidates(Index shortlist) const {
    if (clients_ * candidates_ <= options_.maxExhaustivePairs || candidates_ <= shortlist)
      return true;
    std::vector<double> sizes(k_);
    for (const Index item : problem_.candidates) ++sizes[best_.slot(item)];
    double neighbours = 0;
    for (const Index item : problem_.clients) neighbours += sizes[best_.slot(item)];
    return neighbours <= tuning_.maxExhaustiveNeighbours * clients_;
  }

  struct ClusterSums {
    Array<double> weights, losses;
  };

  ClusterSums computeClusterSums() const {
    ClusterSums sums{Array<double>::Zero(k_), Array<double>::Zero(k_)};
    for (const Index item : problem_.clients) {
      sums.weights[best_.slot(item)] += problem_.weights[item];
      sums.losses[best_.slot(item)] += problem_.weights[item] * best_.nearest(item);
    }
    return sums;
  }

  // Keeps the result of a search unless it is worse. Returns whether all clients ended within
  // reach of a medoid, which proves that no swap with the pool improves it.
  bool improve(Items pool, Clients clients) {
    const bool isByCluster = best_.hasNeighbours();
    if (isByCluster) {
      pool = sortByCluster(problem_, best_, pool);
      std::vector<double> itemWeights(problem_.weights.size());
      for (std::size_t i = 0; i < clients.items.size(); ++i) {
        itemWeights[clients.items[i]] = clients.weights[i];
      }
      clients.items = sortByCluster(problem_, best_, clients.items);
      for (std::size_t i = 0; i < clients.items.size(); ++i) {
        clients.weights[i] = itemWeights[clients.items[i]];
      }
    }
    const bool isUntruncated =
        1.0 * pool.size() * clients.items.size() <= tuning_.maxUntruncatedPairs;
    const auto [weights, losses] = computeClusterSums();
    const double meanLoss = best_.loss() / k_;
    // An extra distance that costs a cluster's clients more than any one swap can gain.
    const Array<double> margins =
        std::max(tuning_.maxRemovalRatio * meanLoss, 2 * losses.maxCoeff()) / weights;
    for (const Index item : clients.items) {
      const float maxDistance =
          std::max(problem_.embedding.maxDistanceFrom(item), best_.second(item));
      // A client on top of several equal medoids would have a cap of 0, and could lose them all.
      const bool isTruncated = !isUntruncated && best_.reach(item) > 0;
      const float reach = isTruncated ? std::min(best_.reach(item), maxDistance) : maxDistance;
      const double maxReach = 2 * best_.nearest(item) + margins[best_.slot(item)];
      clients.reach.push_back(reachFactor_ * static_cast<float>(std::min<double>(reach, maxReach)));
    }
    Context& context = problem_.context;
    const TilePruner pruner =
        isByCluster
            ? createClusterPruner(problem_, best_, clients.items, pool, ClientSide::kTargets,
                                  tuning_.costRecall, random_)
            : TilePruner(context, problem_.embedding, {pool}, {clients.items, clients.reach});
    const CostMatrix costs(context, problem_.distances, pruner, pool, clients, best_.loss(),
                           tuning_.minShardedLinks);
    const Index maxFailures =
        std::min(options_.maxFailures * (k_ + kExtraFailureMedoids), (std::ssize(pool) - k_) * k_);
    // The temperature is relative to the mean cluster's loss, which outliers' clusters would
    // dilute.
    const double dilution = 1.0 * k_ / (k_ - (losses < kNegligibleLossShare * meanLoss).count());
    const SearchBudget budget{static_cast<Index>(work_), maxFailures, fills_,
                              tuning_.initialTemperature * dilution, relaxationWork_};
    work_ *= kWorkDecay;
    relaxationWork_ *= kWorkDecay;
    const Items medoids = searchIterated(context, costs, best_.medoids(), problem_.constraints,
                                         budget, tuning_, random_, problem_.saveCheckpoint);
    problem_.saveCheckpoint(medoids);
    Assignment next(problem_, medoids, isByCluster);

    bool isWithinReach = true;
    for (std::size_t client = 0; client < clients.items.size(); ++client) {
      isWithinReach &= next.nearest(clients.items[client]) <= clients.reach[client];
    }
    if (!isWithinReach && next.loss() >= best_.loss()) reachFactor_ *= 2;
    // Rounding can make a tie look a little worse.
    if (next.loss() <= best_.loss() * (1 + 1e-7)) best_ = std::move(next);
    problem_.saveCheckpoint(best_.medoids());
    return isWithinReach;
  }

  // With no loss there are no costs to search, so ties are broken here.
  void selectLowestDuplicates() {
    Items lowest = best_.medoids();
    const std::unordered_set<Index> taken(lowest.begin(), lowest.end());
    for (const Index item : problem_.candidates) {
      Index& medoid = lowest[best_.slot(item)];
      if (best_.nearest(item) == 0 && !taken.contains(item) &&
          problem_.constraints.canRemove(medoid))
        medoid = std::min(medoid, item);
    }
    if (lowest == best_.medoids()) return;
    if (Assignment next(problem_, lowest, best_.hasNeighbours()); next.loss() == 0)
      best_ = std::move(next);
  }

  const Problem& problem_;
  const Tuning& tuning_;
  SwapOptions options_;
  Random& random_;
  Assignment best_;
  Index k_;
  double clients_, candidates_;
  double work_;
  bool usesRelaxation_;
  double relaxationWork_ = 0;
  double fills_ = kMinFills;
  float reachFactor_ = 1;
};

}  // namespace

Fit fitBySwaps(const Problem& problem, Assignment start, const SwapOptions& options,
               Random& random) {
  return SwapSearch(problem, std::move(start), options, random).run();
}

}  // namespace exemplars::kmedoids
