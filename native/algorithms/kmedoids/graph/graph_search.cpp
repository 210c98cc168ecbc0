#include "algorithms/kmedoids/graph/graph_search.h"

#include "algorithms/kmedoids/graph/node_sampling.h"
#include "algorithms/kmedoids/iterated_search.h"
#include "algorithms/kmedoids/refit.h"

namespace exemplars::kmedoids {
namespace {

// The first rounds anneal, on groups that favour no solution. The others descend, on groups that
// are aligned with the clusters, until one lowers the loss by less than the share kGraphTolerance.
constexpr int kAnnealedGraphRounds = 3;
constexpr int kMaxGraphRounds = 30;
constexpr double kGraphTolerance = 3e-4;
// From this round on, shortlists concentrate around the medoids.
constexpr int kFirstLocalRound = 2;

// More groups and longer shortlists give a lower loss, and take longer. A descent is cheap, so it
// has more groups; its moves are short, so it has half the shortlist for each medoid. So has the
// first round, which then improves on the seeds sooner.
constexpr Index kMinAnnealedGroups = 2048;
constexpr Index kMinDescentGroups = 4096;
constexpr Index kGroupsPerMedoid = 64;
constexpr Index kMinGraphShortlist = 1024;
constexpr Index kGraphShortlistPerMedoid = 32;
// Beyond this many groups, which bounds the memory, each medoid gets only the fewest.
constexpr Index kMaxFineGroups = 1 << 18;
constexpr Index kMinGroupsPerMedoid = 16;

// A group is within reach of about 16 batches of candidates.
constexpr double kTypicalGroupBytes = 16 * sizeof(GroupVector);

// The SearchBudget of an annealed round.
constexpr Index kAnnealingWorkPerNode = 400;
constexpr Index kMaxAnnealingWork = 10'000'000;
constexpr Index kAnnealingFailures = 200;
constexpr double kAnnealingFills = 40;
constexpr double kAnnealingTemperature = 0.025;

struct RoundPlan {
  bool isAnnealed, isLocal;
  Index groupCount, shortlistSize;
};

RoundPlan planGraphRound(int round, Index k) {
  const bool isAnnealed = round < kAnnealedGraphRounds;
  return {isAnnealed, round >= kFirstLocalRound,
          std::max({isAnnealed ? kMinAnnealedGroups : kMinDescentGroups,
                    std::min(kGroupsPerMedoid * k, kMaxFineGroups), kMinGroupsPerMedoid * k}),
          std::max(kMinGraphShortlist,
                   kGraphShortlistPerMedoid * k / (isAnnealed && round > 0 ? 1 : 2))};
}

class GraphSearch {
 public:
  GraphSearch(Context& context, const GraphProblem& problem, const LocalSweeps& sweeps,
              const Settings& settings, NodeAssignment start, bool isRefit, Random& random)
      : context_(context),
        problem_(problem),
        sweeps_(sweeps),
        settings_(settings),
        random_(random),
        isRefit_(isRefit),
        best_(std::move(start)) {}

  Fit run() {
    settings_.saveCheckpoint(best_.medoids);
    bool converged = best_.loss == 0;
    int round = 0;
    for (; round < kMaxGraphRounds && !converged; ++round) {
      context_.reportProgress("swapping", (round + 1.0) / (round + 4.0));
      const RoundPlan plan = planGraphRound(isRefit_ ? kAnnealedGraphRounds : round, k_);
      const double previousLoss = best_.loss;
      improve(plan);
      converged = best_.loss == 0 ||
                  (!plan.isAnnealed && best_.loss >= (1 - kGraphTolerance) * previousLoss);
    }
    return {best_.medoids, describeSearch(isRefit_ ? "refit" : "graphSwap", round, converged)};
  }

 private:
  // Keeps the result of the round's search if its exact loss is lower.
  void improve(const RoundPlan& plan) {
    Items shortlist = drawNodeShortlist(context_, problem_, sweeps_, best_, plan.shortlistSize,
                                        plan.isLocal, random_);
    const CostMatrix costs = computeCosts(std::move(shortlist), plan);
    const Index work = std::min(kAnnealingWorkPerNode * problem_.size(), kMaxAnnealingWork);
    const SearchBudget budget =
        plan.isAnnealed
            ? SearchBudget{work, kAnnealingFailures, kAnnealingFills, kAnnealingTemperature}
            : SearchBudget{};
    Items medoids = searchIterated(context_, costs, best_.medoids, settings_.constraints, budget,
                                   settings_.tuning, random_, settings_.saveCheckpoint);
    std::ranges::sort(medoids);
    settings_.saveCheckpoint(medoids);
    if (medoids == best_.medoids) return;
    NodeAssignment next = sweeps_.assign(context_, medoids);
    if (next.loss < best_.loss) best_ = std::move(next);
    settings_.saveCheckpoint(best_.medoids);
  }

  CostMatrix computeCosts(Items shortlist, const RoundPlan& plan) {
    const std::vector<CellGroups> cells = groupClients(context_, problem_, sweeps_.cells(), best_,
                                                       plan.groupCount, !plan.isAnnealed, random_);
    // In units of the mean distance, float32 holds every distance that matters.
    const double scale = std::min(problem_.totalWeight / best_.loss, 1e300);
    // A group that has no medoid within reach costs its cluster more than any one swap can gain.
    const double penalty = std::max(settings_.tuning.maxRemovalRatio * best_.loss / k_,
                                    2 * std::ranges::max(best_.clusterLosses));
    Clients clients;
    std::vector<std::int32_t> labels;
    for (const CellGroups& cell : cells) {
      for (const ClientGroup& group : cell.groups) {
        const double cap = 2 * group.nearest + penalty / best_.clusterWeights[group.label];
        labels.push_back(group.label);
        clients.weights.push_back(group.weight);
        clients.reach.push_back(static_cast<float>(std::min<double>(cap * scale, kMaxDistance)));
      }
    }
    context_.reserveMemory(kTypicalGroupBytes * clients.weights.size(), "the distances of groups");
    clients.items = createIndexRange(std::ssize(clients.weights));
    std::vector<BatchDistances> batches =
        sweeps_.measureGroups(context_, shortlist, cells, best_, scale);
    if (isRefit_) addRelabelCosts(shortlist, labels, batches);
    const GroupDistances distances(std::ssize(clients.items), std::move(batches));
    return {context_, distances,          TilePruner(Matrix<std::uint8_t>{}), std::move(shortlist),
            clients,  best_.loss * scale, settings_.tuning.minShardedLinks};
  }

  // A refit charges a group for each candidate outside its cluster, so that labels rarely change.
  void addRelabelCosts(const Items& shortlist, const std::vector<std::int32_t>& labels,
                       std::vector<BatchDistances>& batches) const {
    const auto cost = static_cast<float>(settings_.tuning.relabelCost);
    for (Index position = 0; position < std::ssize(shortlist); ++position) {
      context_.throwIfCancelled();
      auto& [groups, distances] = batches[position / kGroupSize];
      for (std::size_t entry = 0; entry < groups.size(); ++entry) {
        if (labels[groups[entry]] != best_.labels[shortlist[position]])
          distances[entry][position % kGroupSize] += cost;
      }
    }
  }

  Context& context_;
  const GraphProblem& problem_;
  const LocalSweeps& sweeps_;
  const Settings& settings_;
  Random& random_;
  bool isRefit_;
  NodeAssignment best_;
  Index k_ = std::ssize(best_.medoids);
};

}  // namespace

Fit searchGraph(Context& context, const GraphProblem& problem, const LocalSweeps& sweeps,
                const Settings& settings, Index k, const Items& init, Random& random) {
  NodeAssignment start = drawNodeSeeds(context, problem, sweeps, init, k, random);
  return GraphSearch(context, problem, sweeps, settings, std::move(start),
                     usesRefit(settings, k, init), random)
      .run();
}

}  // namespace exemplars::kmedoids
