#include "algorithms/kmedoids/bound/bound.h"

#include "algorithms/kmedoids/bound/relaxation.h"
#include "core/deadline.h"

namespace exemplars::kmedoids {
namespace {

// Of a client's spread: how far above its cost its multiplier starts.
constexpr double kInitialMarkup = 0.2;

// Best-first branch and bound. Once the queue has used its memory, subtrees are searched depth
// first.
class BranchAndBound {
 public:
  BranchAndBound(Context& context, NeighbourLists& lists, SiteSolution first,
                 const BoundRequest& request, const BoundTuning& tuning)
      : context_(context),
        request_(request),
        incumbent_(context, lists, std::move(first), request.fixedSites, request.maxGap),
        relaxation_(context, lists, incumbent_, tuning),
        maxQueueSize_(tuning.maxQueuedValues / (lists.clientCount() + lists.siteCount())) {
    std::vector<bool> isFixed(lists.siteCount());
    for (const Index site : request.fixedSites) isFixed[site] = true;
    Subproblem& root = stack_.emplace_back();
    for (const Index site : request.candidates)
      (isFixed[site] ? root.openSites : root.freeSites).push_back(site);
    for (Index client = 0; client < lists.clientCount(); ++client)
      root.multipliers.push_back(incumbent_.costs()[client] +
                                 kInitialMarkup * lists.spreads()[client]);
  }

  BoundResult run() {
    TerminationReason reason = TerminationReason::kMaxIterations;
    try {
      solveNext(request_.maxWork);
      const double maxWork =
          std::min(request_.maxWork, relaxation_.work() + request_.maxBranchingWork);
      while (!(stack_.empty() && queue_.empty()) && relaxation_.work() < maxWork)
        solveNext(maxWork);
    } catch (const DeadlineExceeded&) {
      reason = TerminationReason::kTimeLimit;
    }
    const double bound = getLowerBound();
    if (bound >= incumbent_.getCutoff()) reason = TerminationReason::kConverged;
    if (incumbent_.isProvenOptimal(bound)) reason = TerminationReason::kExact;
    return {incumbent_.sites(), incumbent_.loss(), bound, reason};
  }

 private:
  // For a min-heap.
  struct HasHigherBound {
    bool operator()(const Subproblem& a, const Subproblem& b) const {
      return std::pair(a.bound, b.id) > std::pair(b.bound, a.id);
    }
  };

  double getLowerBound() const {
    double bound = incumbent_.getDiscardedBound();
    if (!queue_.empty()) bound = std::min(bound, queue_.front().bound);
    for (const Subproblem& subproblem : stack_) bound = std::min(bound, subproblem.bound);
    return bound;
  }

  void enqueue(Subproblem subproblem) {
    subproblem.id = ++lastId_;
    if (std::ssize(queue_) >= maxQueueSize_) return stack_.push_back(std::move(subproblem));
    queue_.push_back(std::move(subproblem));
    std::ranges::push_heap(queue_, HasHigherBound{});
  }

  // The subproblem stays on the stack while it is solved, so that its bound counts at a deadline.
  void solveNext(double maxWork) {
    context_.throwIfCancelled();
    if (stack_.empty()) {
      std::ranges::pop_heap(queue_, HasHigherBound{});
      stack_.push_back(std::move(queue_.back()));
      queue_.pop_back();
    }
    const std::optional<Index> site = relaxation_.solve(stack_.back(), maxWork);
    Subproblem closed = std::move(stack_.back());
    stack_.pop_back();
    if (!site) return;
    std::erase(closed.freeSites, *site);
    ++closed.depth;
    Subproblem opened = closed;
    opened.openSites.push_back(*site);
    enqueue(std::move(closed));
    enqueue(std::move(opened));
  }

  Context& context_;
  const BoundRequest& request_;
  Incumbent incumbent_;
  Relaxation relaxation_;
  Index maxQueueSize_, lastId_ = 0;
  std::vector<Subproblem> queue_, stack_;
};

// Its lists are not reused: caps and spreads from random sites slow the ascent several times.
Items descendOnLists(Context& context, const CostSource& costs, const BoundRequest& request,
                     const BoundTuning& tuning) {
  SiteSolution first;
  NeighbourLists lists(context, costs, tuning, request.sites, std::ssize(request.candidates),
                       first);
  if (!isBoundable(first.loss)) return request.sites;
  lists.load(request.candidates);
  ListSearch search(context, lists, request.fixedSites);
  return search.descend(request.sites, request.candidates).sites;
}

}  // namespace

BoundResult searchWithBound(Context& context, const CostSource& costs, BoundRequest request,
                            const BoundTuning& tuning) {
  if (request.candidates.empty()) request.candidates = tiles::createIndexRange(costs.siteCount());
  BoundResult result{request.sites};
  try {
    if (request.isRandomStart) result.sites = descendOnLists(context, costs, request, tuning);
    SiteSolution first;
    NeighbourLists lists(context, costs, tuning, result.sites, std::ssize(request.candidates),
                         first);
    if (isBoundable(first.loss)) {
      lists.load(request.candidates);
      result = BranchAndBound(context, lists, std::move(first), request, tuning).run();
    } else {
      result.loss = first.loss;
      result.terminationReason =
          first.loss == 0 ? TerminationReason::kExact : TerminationReason::kMaxIterations;
    }
  } catch (const DeadlineExceeded&) {
    result.terminationReason = TerminationReason::kTimeLimit;
  }
  std::ranges::sort(result.sites);
  return result;
}

}  // namespace exemplars::kmedoids
