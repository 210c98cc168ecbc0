#include "algorithms/kmedoids/location/capacitated_fit.h"

#include "algorithms/kmedoids/capacitated/branching.h"
#include "algorithms/kmedoids/capacitated/region_search.h"
#include "algorithms/kmedoids/capacitated/relaxation.h"
#include "algorithms/kmedoids/location/feasibility.h"
#include "algorithms/kmedoids/location/infeasible.h"
#include "algorithms/kmedoids/previous_model.h"
#include "core/deadline.h"
#include "core/subtask_context.h"

namespace exemplars::kmedoids {
namespace {

using capacitated::Allocation;

// The share of a time limit that the start without capacities may take.
constexpr double kStartTimeShare = 0.2;
// That start is only a first guess, so it anneals this many steps and forces no swaps.
constexpr Index kStartAnnealingSteps = 5;
// Labelling reads the same distances as the greedy allocation, in up to this many times as long.
constexpr double kLabellingTimeFactor = 1.2;

class CapacitatedFitter {
 public:
  CapacitatedFitter(Context& context, const capacitated::Model& model, const Request& request,
                    const capacitated::CapacityTuning& tuning, Clusterer clusterer)
      : parent_(context),
        context_(context),
        model_(model),
        request_(request),
        tuning_(tuning),
        clusterer_(clusterer),
        random_(request.seed) {}

  Placement run() {
    if (request_.maxGap) {
      context_.reserveMemory(capacitated::KnapsackRelaxation::kBytesPerPair *
                                 model_.clients.size() * model_.candidates.size(),
                             "the costs of all clients and candidates, for maxGap with capacities");
      lowerBound_ = 0;
    }
    const Items numbered = findStart(0);
    try {
      searchFrom(numbered, 0);
      for (Index restart = 1; restart < request_.restarts; ++restart)
        searchFrom(findStart(restart), restart);
      if (!model_.isFeasible(best_)) repair();
      request_.maxGap ? prove(*request_.maxGap) : solveIfSmall();
    } catch (const DeadlineExceeded&) {
      diagnostics_.terminationReason = TerminationReason::kTimeLimit;
      if (model_.isFeasible(greedy_) && greedy_.isBetterThan(best_)) best_ = std::move(greedy_);
    }
    const Items medoids = orderMedoids(parent_, model_.space, request_, numbered, best_.sites);
    Placement result = createPlacement(parent_, model_, {medoids, diagnostics_}, best_);
    result.lowerBound = lowerBound_;
    return result;
  }

 private:
  Items findStart(Index restart) {
    if (restart == 0 && !request_.settings.isRefit && !request_.init.empty()) return request_.init;
    Request start{request_.settings, request_.minK, request_.maxK, {}, 1, random_.bits(), false};
    start.settings.isRefit = false;
    if (restart == 0) start = request_;
    start.restarts = 1;
    start.maxGap.reset();
    start.settings.tuning.epochCount = 0;
    start.settings.tuning.maxAnnealingSteps = kStartAnnealingSteps;
    start.deadline = getPartialDeadline(request_.deadline, kStartTimeShare);
    SubtaskContext subtask(context_);
    return clusterer_(subtask, start).fit.medoids;
  }

  void searchFrom(Items sites, Index restart) {
    raiseTotalCapacity(model_, sites);
    const double share = (request_.maxGap ? 0.5 : 1) / request_.restarts;
    SubtaskContext subtask(context_, restart * share, share);
    capacitated::RegionSearch search(subtask, model_, std::move(sites), tuning_, random_);
    if (restart == 0 && request_.deadline < kInfinity) {
      const double start = getMonotonicSeconds();
      greedy_ = search.createGreedyAllocation();
      labellingSeconds_ = kLabellingTimeFactor * (getMonotonicSeconds() - start);
      applyDeadline(greedy_);
    }
    search.assignClients();
    improve(search);
  }

  // The time limit applies once there is a feasible solution to return.
  void applyDeadline(const Allocation& allocation) {
    if (model_.isFeasible(allocation)) context_.setDeadline(request_.deadline - labellingSeconds_);
  }

  void offer(Allocation allocation) {
    if (best_.sites.empty() || allocation.isBetterThan(best_)) best_ = std::move(allocation);
    applyDeadline(best_);
  }

  void improve(capacitated::RegionSearch& search) {
    offer(search.getAllocation());
    try {
      diagnostics_.iterations += search.run();
    } catch (const DeadlineExceeded&) {
      offer(search.getAllocation());
      throw;
    }
    offer(search.getAllocation());
  }

  void repair() {
    const auto [allocation, isProvenInfeasible] =
        searchFeasible(context_, model_, best_.sites, tuning_, Random(random_.bits()));
    if (allocation) {
      capacitated::RegionSearch search(context_, model_, allocation->sites, tuning_, random_);
      search.setAllocation(*allocation);
      return improve(search);
    }
    context_.throwIfCancelled();  // The deadline may have ended that search.
    const Index client =
        createPlacement(context_, model_, {best_.sites, {}}, best_).findUnservedClient(model_);
    if (client >= 0) throw Infeasible{"unserved", request_.minK, client, 0, 0, isProvenInfeasible};
    throw Infeasible{"overload", request_.minK, -1, best_.overload, 0, isProvenInfeasible};
  }

  void prove(double maxGap) {
    const bool hasWorkLimit = maxGap > 0 && request_.deadline == kInfinity;
    const capacitated::Proof proof =
        branch(maxGap, hasWorkLimit ? tuning_.maxBoundWork : kInfinity);
    lowerBound_ = proof.lowerBound;
    diagnostics_.terminationReason = proof.terminationReason;
  }

  // With a few large demands, the best packing can be far from every one that rounding visits.
  void solveIfSmall() {
    if (1.0 * model_.clients.size() * model_.candidates.size() > tuning_.maxSmallCosts) return;
    const TerminationReason reason = branch(0, tuning_.maxSmallWork).terminationReason;
    if (reason != TerminationReason::kMaxIterations) diagnostics_.terminationReason = reason;
  }

  capacitated::Proof branch(double maxGap, double maxWork) {
    SubtaskContext context(context_, 0.5, request_.maxGap ? 0.5 : 0);
    const capacitated::Instance instance = createFullInstance(context, model_);
    const Allocation start = instance.createAllocation(
        capacitated::findSortedPositions(model_.candidates, best_.sites), best_.slots);
    capacitated::SiteSearch search(context, instance, start, tuning_, Random(random_.bits()));
    const capacitated::Proof proof = branchAndBound(context, instance, search, maxGap, maxWork);
    best_ = search.best();
    best_.sites = selectItems(model_.candidates, best_.sites);
    return proof;
  }

  Context& parent_;
  DeadlineContext context_;
  const capacitated::Model& model_;
  const Request& request_;
  const capacitated::CapacityTuning& tuning_;
  Clusterer clusterer_;
  Random random_;
  Allocation best_;
  Allocation greedy_;  // Only under a deadline, for which it is the fallback.
  double labellingSeconds_ = 0;
  std::optional<double> lowerBound_;
  Diagnostics diagnostics_{"capacitated", 0, TerminationReason::kCompleted};
};

}  // namespace

double getPartialDeadline(double deadline, double share) {
  const double now = getMonotonicSeconds();
  return now + (deadline - now) * share;
}

Items orderMedoids(Context& context, const Space& space, const Request& request,
                   const Items& numbered, Items medoids) {
  std::ranges::sort(medoids);
  if (!request.settings.isRefit) return medoids;
  const Items labels = createIndexRange(std::ssize(numbered));
  return PreviousModel(context, space, numbered, labels, {}).renumber(medoids);
}

Placement fitWithCapacities(Context& context, const capacitated::Model& model,
                            const Request& request, const capacitated::CapacityTuning& tuning,
                            Clusterer clusterer) {
  return CapacitatedFitter(context, model, request, tuning, clusterer).run();
}

}  // namespace exemplars::kmedoids
