#include "algorithms/kmedoids/capacitated/branching.h"

#include <cmath>

#include "algorithms/kmedoids/bound/volume.h"
#include "algorithms/kmedoids/capacitated/relaxation.h"
#include "core/deadline.h"

namespace exemplars::kmedoids::capacitated {
namespace {

// A smaller gap counts as 0, unless the costs are whole numbers.
constexpr double kOptimalGap = 1e-10;
// The ascent runs in blocks of steps, for as long as a block closes a share of the remaining gap.
struct AscentLimits {
  Index blockSteps, maxBlocks;
  double minClosedShare;
};
constexpr AscentLimits kRootAscent{100, 50, 0.01}, kNodeAscent{30, 10, 0.2};
// The ascent aims beyond the best loss by this share of it, so that it can pass it.
constexpr double kTargetMargin = 0.01;
// Once the open nodes take this much memory, the search goes depth first.
constexpr double kMaxQueueBytes = 64e6;

struct TreeNode {
  double bound = 0;
  Index number = 0;
  std::vector<SiteState> states{};
  std::vector<PairDecision> pairs{};
  std::vector<double> multipliers{};
};

// For a heap whose top has the lowest bound, and of those the latest node.
bool hasLowerPriority(const TreeNode& a, const TreeNode& b) {
  return std::pair(a.bound, -a.number) > std::pair(b.bound, -b.number);
}

bool hasWholeCosts(Context& context, const Instance& instance) {
  for (Index client = 0; client < instance.clientCount(); ++client) {
    context.throwIfCancelled();
    for (Index site = 0; site < instance.siteCount(); ++site) {
      const double cost = instance.costs(client, site);
      if (cost < instance.penalty && cost != std::floor(cost)) return false;
    }
  }
  return true;
}

class SearchTree {
 public:
  SearchTree(Context& context, const Instance& instance, SiteSearch& search, double maxGap)
      : context_(context),
        instance_(instance),
        search_(search),
        k_(std::ssize(search.best().sites)),
        maxGap_(maxGap),
        lower_(instance.clientCount(), 0),
        upper_(instance.clientCount(), kInfinity) {}

  Proof run(double maxWork) {
    TerminationReason reason = TerminationReason::kMaxIterations;
    try {
      isWhole_ = getBestLoss() < 0x1p53 && hasWholeCosts(context_, instance_);
      relaxation_.emplace(context_, instance_, k_);
      node_ = createRoot();
      do processNode();
      while (popNode() && relaxation_->work + search_.work() < maxWork);
    } catch (const DeadlineExceeded&) {
      reason = TerminationReason::kTimeLimit;
    }
    const double loss = getBestLoss();
    double bound = std::min({loss, closedBound_, node_.bound});
    for (const TreeNode& node : queue_) bound = std::min(bound, node.bound);
    for (const TreeNode& node : stack_) bound = std::min(bound, node.bound);
    if (bound >= loss * (1 - maxGap_)) reason = TerminationReason::kConverged;
    if (bound >= loss * (1 - kOptimalGap)) reason = TerminationReason::kExact;
    return {bound, reason};
  }

 private:
  double getBestLoss() const {
    const Allocation& best = search_.best();
    return std::min(best.overload == 0 ? best.loss : kInfinity, instance_.penalty);
  }

  double roundBound(double bound) const { return isWhole_ ? std::ceil(bound) : bound; }

  // Whether solutions with this bound need no search. If so, the bound is recorded.
  bool tryPrune(double bound) {
    if (bound < getBestLoss() * (1 - std::max(maxGap_, isWhole_ ? 0 : kOptimalGap))) return false;
    closedBound_ = std::min(closedBound_, bound);
    return true;
  }

  TreeNode createRoot() {
    TreeNode root;
    for (const bool isFixed : instance_.isFixed)
      root.states.push_back(isFixed ? SiteState::kOpen : SiteState::kFree);
    const Allocation& best = search_.best();
    const double meanCost = getBestLoss() / instance_.clientCount();
    for (Index client = 0; client < instance_.clientCount(); ++client) {
      const double cost = instance_.costs(client, best.sites[best.slots[client]]);
      root.multipliers.push_back((cost + meanCost) / 2);
      scales_.push_back(1 + (meanCost > 0 ? cost / meanCost : 0));
    }
    return root;
  }

  void pushNode(TreeNode node) {
    node.number = ++nodeCount_;
    const double nodeBytes = 8.0 * instance_.clientCount() + instance_.siteCount() + 256;
    if (!stack_.empty() || nodeBytes * queue_.size() > kMaxQueueBytes) {
      context_.reserveMemory(kMaxQueueBytes + nodeBytes * stack_.size(), "the search tree");
      stack_.push_back(std::move(node));
      return;
    }
    queue_.push_back(std::move(node));
    std::ranges::push_heap(queue_, hasLowerPriority);
  }

  bool popNode() {
    node_.bound = kInfinity;
    if (stack_.empty() && queue_.empty()) return false;
    std::vector<TreeNode>& source = stack_.empty() ? queue_ : stack_;
    if (stack_.empty()) std::ranges::pop_heap(queue_, hasLowerPriority);
    node_ = std::move(source.back());
    source.pop_back();
    return true;
  }

  // Decides the free sites where the count of k leaves no choice. Says if any are still free.
  bool completeStates() {
    const Index openCount = std::ranges::count(node_.states, SiteState::kOpen);
    const Index freeCount = std::ranges::count(node_.states, SiteState::kFree);
    if (openCount < k_ && openCount + freeCount > k_) return true;
    std::ranges::replace(node_.states, SiteState::kFree,
                         openCount == k_ ? SiteState::kClosed : SiteState::kOpen);
    return false;
  }

  void processNode() {
    if (tryPrune(node_.bound)) return;
    const bool hasFreeSites = completeStates();
    if (!relaxation_->applyDecisions(node_.states, node_.pairs)) return;
    context_.reportProgress("bounding", 1 - 1 / (1 + std::log1p(nodeCount_) / 4));
    if (ascend(nodeCount_ == 0 ? kRootAscent : kNodeAscent, hasFreeSites)) return;
    if (node_.pairs.empty()) search_.searchFrom(findMostOpenSites());
    if (tryPrune(node_.bound)) return;
    hasFreeSites ? branchOnSite() : branchOnPair();
  }

  // Raises the node's bound, and averages the relaxed solutions. Says if the node was pruned.
  bool ascend(const AscentLimits& limits, bool hasFreeSites) {
    VolumeAlgorithm volume(node_.multipliers, lower_, upper_, scales_, {0.3, 0.1, 10});
    openShares_.assign(instance_.siteCount(), 0);
    pairShares_.assign(hasFreeSites ? 0 : instance_.clientCount() * k_, 0);
    double blockStart = -kInfinity;
    for (Index step = 0; step < limits.blockSteps * limits.maxBlocks; ++step) {
      const double value = relaxation_->evaluate(volume.trialPoint());
      const std::optional<Allocation> allocation = relaxation_->findAllocation();
      if (allocation) search_.offer(*allocation);
      node_.bound = std::max(node_.bound, roundBound(value));
      if (tryPrune(node_.bound)) return true;
      const double target = getBestLoss() * (1 + kTargetMargin);
      updateShares(volume.advance(value, relaxation_->subgradient(), target));
      if (allocation) break;
      if (step % limits.blockSteps > 0) continue;
      const double gain = volume.bestValue() - blockStart;
      if (gain < limits.minClosedShare * (getBestLoss() - blockStart)) break;
      blockStart = volume.bestValue();
    }
    node_.multipliers = volume.bestPoint();
    return false;
  }

  void updateShares(double weight) {
    for (double& share : openShares_) share *= 1 - weight;
    for (double& share : pairShares_) share *= 1 - weight;
    for (Index slot = 0; slot < k_; ++slot) {
      const Index site = relaxation_->selectedSites()[slot];
      openShares_[site] += weight;
      if (pairShares_.empty()) continue;
      for (const KnapsackItem& item : relaxation_->getItems(site))
        pairShares_[item.id * k_ + slot] += weight * item.share;
    }
  }

  Items findMostOpenSites() const {
    Items sites = tiles::createIndexRange(instance_.siteCount());
    std::ranges::partial_sort(sites, sites.begin() + k_, {}, [&](Index site) {
      return std::tuple(!instance_.isFixed[site], -openShares_[site], site);
    });
    sites.resize(k_);
    return sites;
  }

  // First decides each site whose other state would raise the bound too far.
  void branchOnSite() {
    const double value = relaxation_->evaluate(node_.multipliers);
    const Items& selected = relaxation_->selectedSites();
    for (Index site = 0; site < instance_.siteCount(); ++site) {
      SiteState& state = node_.states[site];
      if (state == SiteState::kFree && tryPrune(roundBound(value + relaxation_->getFlipCost(site))))
        state = std::ranges::count(selected, site) > 0 ? SiteState::kOpen : SiteState::kClosed;
    }
    if (!completeStates()) return pushNode(node_);
    Index best = -1;
    for (Index site = 0; site < instance_.siteCount(); ++site) {
      if (node_.states[site] != SiteState::kFree) continue;
      if (best < 0 || scoreBranch(openShares_[site]) > scoreBranch(openShares_[best])) best = site;
    }
    for (const SiteState state : {SiteState::kClosed, SiteState::kOpen}) {
      node_.states[best] = state;
      pushNode(node_);
    }
  }

  void branchOnPair() {
    std::optional<PairDecision> best;
    double bestScore = -1;
    const double meanDemand = instance_.totalDemand / instance_.clientCount();
    for (std::int32_t client = 0; client < instance_.clientCount(); ++client) {
      for (Index slot = 0; slot < k_; ++slot) {
        const auto site = static_cast<std::int32_t>(relaxation_->selectedSites()[slot]);
        const double score =
            scoreBranch(pairShares_[client * k_ + slot]) * (instance_.demands[client] + meanDemand);
        if (!(score > bestScore) || !relaxation_->isAllowed(client, site)) continue;
        bestScore = score;
        best = {client, site, false};
      }
    }
    if (!best) return;
    node_.pairs.push_back(*best);
    pushNode(node_);
    node_.pairs.back().isForced = true;
    pushNode(node_);
  }

  // Highest for a share near a half, and higher for 1 than for 0.
  static double scoreBranch(double share) { return share * (1.1 - share); }

  Context& context_;
  const Instance& instance_;
  SiteSearch& search_;
  Index k_, nodeCount_ = 0;
  double maxGap_, closedBound_ = kInfinity;
  bool isWhole_ = false;
  std::optional<KnapsackRelaxation> relaxation_;
  std::vector<double> lower_, upper_, scales_;
  std::vector<double> openShares_, pairShares_;  // For each site; client × slot.
  TreeNode node_;                                // The one being processed.
  std::vector<TreeNode> queue_, stack_;
};

}  // namespace

Proof branchAndBound(Context& context, const Instance& instance, SiteSearch& search, double maxGap,
                     double maxWork) {
  return SearchTree(context, instance, search, maxGap).run(search.work() + maxWork);
}

}  // namespace exemplars::kmedoids::capacitated
