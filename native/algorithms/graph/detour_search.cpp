// The exact search for small worlds with lengths, where trimed's bound prunes little. Walk counts
// prune all but the nodes of high degree and their close neighbours. Each of those gets a search
// that stops once the node has lost, and only a node that may still win gets an exact distance row.
#include "algorithms/graph/detour_dijkstra.h"
#include "algorithms/medoid/trimed.h"
#include "spaces/graph/cancellation_poller.h"
#include "spaces/graph/graph_space.h"

namespace exemplars::graph {
namespace {

// An exact distance row takes as long as this many complete searches of the detours.
constexpr double kRowCost = 3;
// A round has one candidate for this many before it. Larger rounds use more threads, and smaller
// ones apply potentials sooner.
constexpr Index kRoundDivisor = 16, kMinRoundSize = 2, kMaxRoundSize = 64;

class DetourSearch {
 public:
  DetourSearch(Context& context, const SearchProblem& problem, Ranking& ranking)
      : context_(context), problem_(problem), ranking_(ranking) {
    for (const Leg& leg : problem.legs) {
      DetourGraph graph(context, problem, *leg.forward);
      std::vector<double> meanDetours = boundMeanDetours(context, problem, graph);
      legs_.push_back(
          {std::move(graph), std::move(meanDetours), {{std::vector<Potential::Value>(size_)}}});
    }
  }

  Diagnostics run() {
    const std::vector<Candidate> candidates = boundCandidates();
    Diagnostics diagnostics{"detours"};
    for (std::span remaining(candidates); !remaining.empty() && !ranking_.tryPrune(remaining[0]);
         ++diagnostics.iterations) {
      const Index doneCount = candidates.size() - remaining.size();
      context_.reportProgress("rows", 1.0 * doneCount / candidates.size());
      if (cost_ >
          tuning_.detourTrialCost * (3 + problem_.query.top) + tuning_.sweepCost * doneCount)
        return {"sweeps", diagnostics.iterations + sweep(remaining)};
      const Index count =
          std::min(std::clamp(doneCount / kRoundDivisor, kMinRoundSize, kMaxRoundSize),
                   std::ssize(remaining));
      runRound(remaining.first(count));
      remaining = remaining.subspan(count);
    }
    return diagnostics;
  }

 private:
  struct LegState {
    DetourGraph graph;
    std::vector<double> meanDetours;  // Lower bounds, by node.
    std::vector<Potential> potentials;

    double getEnergyBound(Node node) const { return graph.toEnergyBound(node, meanDetours[node]); }
  };

  struct Evaluation {
    double energy = 0;
    bool isExact = false;  // If not, `energy` is a lower bound.
    double cost = 0;
    std::optional<Potential> potentials[2];  // By leg.
  };

  double getEnergyBound(Node node) const {
    double bound = 0;
    for (const LegState& leg : legs_) bound += leg.getEnergyBound(node);
    return bound;
  }

  // Offers the hub, and returns the other candidates that survive, by ascending bound.
  std::vector<Candidate> boundCandidates() {
    std::vector<Candidate> candidates = createCandidates(context_, problem_.query, size_);
    const Node hub = problem_.graph.bfsOrder()[0];
    double hubEnergy = 0;
    for (const LegState& leg : legs_) hubEnergy += leg.graph.hubEnergy;
    if (std::erase_if(candidates, [&](const Candidate& item) { return item.index == hub; }))
      ranking_.offer(hub, hubEnergy);
    ranking_.addRowCount(1);
    const bool isSymmetric = !problem_.graph.isDirected() || legs_.size() > 1;
    for (Candidate& item : candidates) {
      double distance = 0;
      for (const LegState& leg : legs_) distance += leg.graph.hubDistances[item.index];
      item.bound = std::max(
          getEnergyBound(item.index),
          isSymmetric ? computeTriangleBound(hubEnergy, hubEnergy, distance, distance) : 0);
    }
    std::erase_if(candidates, [&](const Candidate& item) { return ranking_.tryPrune(item); });
    CancellationPoller poller(context_);
    std::ranges::sort(candidates, [&](const Candidate& a, const Candidate& b) {
      poller.poll();
      return a < b;
    });
    return candidates;
  }

  void runRound(std::span<const Candidate> round) {
    std::vector<Evaluation> evaluations(round.size());
    context_.parallelFor(round.size(), [&](Index position, int slot) {
      evaluations[position] = evaluate(round[position].index, searches_[slot]);
    });
    for (std::size_t position = 0; position < round.size(); ++position) {
      auto& [energy, isExact, cost, potentials] = evaluations[position];
      isExact ? ranking_.offer(round[position].index, energy) : ranking_.recordPrunedBound(energy);
      ranking_.addRowCount(cost > 0);
      cost_ += cost;
      for (std::size_t leg = 0; leg < legs_.size(); ++leg) {
        if (potentials[leg] && needsPotentials(legs_[leg]))
          legs_[leg].potentials.push_back(std::move(*potentials[leg]));
      }
    }
  }

  bool needsPotentials(const LegState& leg) const {
    return std::ssize(leg.potentials) < tuning_.maxPotentialCount;
  }

  Evaluation evaluate(Node node, DetourDijkstra& search) {
    const Cutoff& cutoff = ranking_.getCutoff();
    Evaluation evaluation{getEnergyBound(node), false, 0, {}};
    for (std::size_t index = 0; index < legs_.size() && cutoff.admits(evaluation.energy, node);
         ++index) {
      LegState& leg = legs_[index];
      const Potential& potential = *std::ranges::max_element(
          leg.potentials, {}, [&](const Potential& p) { return p.getMeanDetourBound(node); });
      double& meanDetour = leg.meanDetours[node];
      // The margin covers the slack of toEnergyBound().
      const double sufficientMean =
          meanDetour + (cutoff.high - evaluation.energy) / leg.graph.unit + 0.01;
      const Index maxStopCount =
          needsPotentials(leg) ? static_cast<Index>(tuning_.potentialFraction * size_) + 1 : size_;
      auto result =
          search.run(context_, problem_, leg.graph, potential, node, sufficientMean, maxStopCount);
      meanDetour = std::max(meanDetour, result.meanDetour);
      evaluation.energy = getEnergyBound(node);
      evaluation.cost += 1.0 * result.visitedCount / size_ / legs_.size();
      evaluation.potentials[index] = std::move(result.potential);
    }
    if (!cutoff.admits(evaluation.energy, node)) return evaluation;
    evaluation.energy = 0, evaluation.isExact = true, evaluation.cost += kRowCost;
    std::vector<double> distances(size_);
    for (const Leg& leg : problem_.legs) {
      computeShortestPaths(context_, *leg.forward, node, distances);
      evaluation.energy += problem_.computeMean(distances);
    }
    return evaluation;
  }

  // For graphs whose energies are too close for these bounds. Returns the number of rounds.
  Index sweep(std::span<const Candidate> remaining) {
    legs_.clear();
    Query query = problem_.query;
    query.candidates.clear();
    for (const Candidate& item : remaining) {
      if (!ranking_.tryPrune(item)) query.candidates.push_back(item.index);
    }
    std::ranges::sort(query.candidates);
    return runSweepSearch(context_,
                          {problem_.graph, problem_.legs, problem_.weights, problem_.totalWeight,
                           query, tuning_},
                          ranking_)
        .iterations;
  }

  Context& context_;
  const SearchProblem& problem_;
  const GraphTuning& tuning_ = problem_.tuning;
  Ranking& ranking_;
  const Index size_ = problem_.graph.size();
  std::vector<LegState> legs_;
  std::vector<DetourDijkstra> searches_ = std::vector<DetourDijkstra>(context_.threads());
  double cost_ = 0;  // In complete searches.
};

}  // namespace

Diagnostics runDetourSearch(Context& context, const SearchProblem& problem, Ranking& ranking) {
  const GraphTuning& tuning = problem.tuning;
  const double nodeBytes = 4.0 * (std::max(tuning.detourLevelCount, tuning.maxPotentialCount) + 16 +
                                  10 * context.threads());
  context.reserveMemory(
      problem.legs.size() * (nodeBytes * problem.graph.size() + 24.0 * problem.graph.arcCount()),
      "the search");
  return DetourSearch(context, problem, ranking).run();
}

}  // namespace exemplars::graph
