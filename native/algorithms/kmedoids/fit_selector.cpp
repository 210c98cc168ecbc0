#include "algorithms/kmedoids/fit_selector.h"

#include <unordered_set>

#include "algorithms/kmedoids/bound/bound.h"
#include "algorithms/kmedoids/bound/neighbour_lists.h"

namespace exemplars::kmedoids {
namespace {

// A search ends before the deadline by this many times the longest labelling's time, and by a share
// of its own time, up to a limit, in which it frees its memory.
constexpr double kLabellingAllowance = 1.2;
constexpr double kCleanupShare = 0.02, kMaxCleanupSeconds = 0.02;
// Rounding alone leaves no larger gap.
constexpr double kMaxRoundingGap = 1e-8;
// A proof replaces the search only within this gap, so a loose maxGap costs little loss.
constexpr double kMaxEarlyGap = 1e-3;
// Of the mean cluster's loss to the median one's.
constexpr double kMaxLossSkew = 16;

Index countCandidates(const Settings& settings, Index size) {
  return settings.candidates.empty() ? size : std::ssize(settings.candidates);
}

bool isTimedOut(const Fit& fit) {
  return fit.diagnostics.terminationReason == TerminationReason::kTimeLimit;
}

// Whether outliers dominate the loss. Neighbour lists that derive from it would hold most pairs.
bool isLossSkewed(const Score& score) {
  const auto& losses = score.clusters.losses;
  const double threshold = score.loss / losses.size() / kMaxLossSkew;
  return 2 * std::ranges::count_if(losses, [&](double loss) { return loss < threshold; }) >
         losses.size();
}

}  // namespace

class FitSelector::Run {
 public:
  Run(FitSelector& selector, const PreviousModel& previous, const Steps& steps, Labels out)
      : selector_(selector),
        request_(selector.request_),
        fixed_(request_.settings.constraints.fixed()),
        previous_(previous),
        steps_(steps),
        out_(out),
        stepsPerK_(request_.restarts + request_.maxGap.has_value() +
                   usesEarlyProof(request_.maxK)) {}

  Clustering selectK() {
    Clustering result{};
    ScoredFit selected;
    for (Index k = request_.minK; k <= request_.maxK && !isOutOfTime_; ++k) {
      finishedSteps_ = (k - request_.minK) * stepsPerK_;
      std::optional<ScoredFit> best = request_.maxGap ? fitWithProof(k) : selectRestart(k);
      if (!best) break;
      result.losses.push_back(best->score.loss);
      result.silhouettes.push_back(best->score.silhouette());
      if (k == request_.minK ||
          best->score.silhouette() > selected.score.silhouette() + kTieTolerance)
        selected = std::move(*best);
    }
    writeLabels(selected);
    if (isOutOfTime_) selected.fit.diagnostics.terminationReason = TerminationReason::kTimeLimit;
    result.fit = std::move(selected.fit);
    result.score = std::move(selected.score);
    result.lowerBound = selected.lowerBound;
    return result;
  }

 private:
  bool hasDeadline() const { return request_.deadline < kInfinity; }

  // With small clusters the relaxation finds good medoids sooner than the search does.
  bool usesEarlyProof(Index k) const {
    const Settings& settings = request_.settings;
    return request_.maxGap > 0 && request_.isMatrix && request_.init.empty() && !settings.isRefit &&
           request_.restarts == 1 && settings.algorithm == Algorithm::kSwaps &&
           k > std::max<Index>(std::ssize(fixed_), 1) &&
           selector_.size_ >= settings.tuning.minRelaxedClients &&
           countCandidates(settings, selector_.size_) <=
               settings.tuning.maxEarlyProofCandidates * k;
  }

  // The relaxation alone, from random medoids and without branching.
  std::optional<ScoredFit> proveEarly(Index k) {
    const bool hasTime = getMonotonicSeconds() + labellingSeconds_ < request_.deadline;
    if (!usesEarlyProof(k) || !hasTime) return std::nullopt;
    ScoredFit result = evaluate(drawRandomFit(fixed_, k));
    if (isLossSkewed(result.score)) return std::nullopt;
    const Items start = result.fit.medoids;
    startStep(1);
    prove(result, {.maxGap = std::min(*request_.maxGap, kMaxEarlyGap),
                   .maxBranchingWork = 0,
                   .isRandomStart = true});
    isOutOfTime_ = isTimedOut(result.fit);
    if (result.fit.medoids != start) result.fit.diagnostics.algorithm = "relaxation";
    return result;
  }

  std::optional<ScoredFit> fitWithProof(Index k) {
    std::optional<ScoredFit> early = proveEarly(k);
    if (early && early->fit.diagnostics.terminationReason != TerminationReason::kMaxIterations)
      return early;
    std::optional<ScoredFit> best = selectRestart(k);
    const double earlyBound = early ? *early->lowerBound : 0;
    if (early && (!best || early->score.loss < best->score.loss)) best = std::move(early);
    if (!best) return best;
    BoundRequest request{.maxGap = *request_.maxGap};
    if (request.maxGap > 0 && !hasDeadline())
      request.maxBranchingWork = request_.settings.tuning.maxBranchingWork;
    if (earlyBound > 0 && earlyBound >= best->score.loss * (1 - request.maxGap)) {
      best->fit.diagnostics.terminationReason = TerminationReason::kConverged;
    } else {
      startStep(1.0 / (request_.maxK - k + 1));
      prove(*best, std::move(request));
    }
    best->lowerBound =
        std::min(std::max(best->lowerBound.value_or(0), earlyBound), best->score.loss);
    return best;
  }

  // Returns nothing if the time ran out before any solution. That cannot happen for the first k.
  std::optional<ScoredFit> selectRestart(Index k) {
    const Settings& settings = request_.settings;
    const bool hasInit = !settings.isRefit && !request_.init.empty();
    const Items init = hasInit ? request_.init : previous_.createStart(settings.constraints, k);
    std::optional<ScoredFit> best, fallback;
    if (hasDeadline() && k == request_.minK && k > std::ssize(fixed_))
      fallback = evaluate(drawRandomFit(init, k));
    for (Index restart = 0; restart < request_.restarts && !isOutOfTime_; ++restart) {
      std::optional<Fit> fit = search(k, restart == 0 ? init : fixed_, restart);
      if (!fit) break;
      ScoredFit scored = evaluate(std::move(*fit));
      if (!best || scored.score.loss < best->score.loss) best = std::move(scored);
    }
    const bool needsFallback =
        fallback && (!best || (isTimedOut(best->fit) && fallback->score.loss < best->score.loss));
    return needsFallback ? std::move(fallback) : std::move(best);
  }

  // Completes `medoids` with random candidates.
  Fit drawRandomFit(Items medoids, Index k) const {
    const Items& candidates = request_.settings.candidates;
    std::unordered_set<Index> taken(medoids.begin(), medoids.end());
    for (Random random(request_.seed, -2); std::ssize(medoids) < k;) {
      const Index position = random.below(countCandidates(request_.settings, selector_.size_));
      const Index item = candidates.empty() ? position : candidates[position];
      if (taken.insert(item).second) medoids.push_back(item);
    }
    std::ranges::sort(medoids);
    return {std::move(medoids), {"random", 0, TerminationReason::kTimeLimit}};
  }

  // Starts the next step, which gets `share` of the remaining time.
  void startStep(double share) {
    const double stepCount = (request_.maxK - request_.minK + 1.0) * stepsPerK_;
    selector_.subtask_.moveTo(finishedSteps_++ / stepCount, 1 / stepCount);
    if (!hasDeadline()) return;
    const double now = getMonotonicSeconds();
    const double seconds = share * (request_.deadline - now);
    // A row of a distance function cannot be interrupted, and takes 1/k of a labelling.
    const double allowance = kLabellingAllowance + 1.0 / request_.minK;
    selector_.limited_.setDeadline(now + seconds - allowance * labellingSeconds_ -
                                   std::clamp(kCleanupShare * seconds, 0.0, kMaxCleanupSeconds));
  }

  std::optional<Fit> search(Index k, const Items& init, Index restart) {
    startStep(1);
    if (k == std::ssize(fixed_)) return Fit{fixed_, {"fixed"}};
    Items& checkpoint = selector_.checkpoint_;
    checkpoint.clear();
    try {
      selector_.subtask_.throwIfCancelled();
      Random random(request_.seed, restart);
      return steps_.fitOnce(k, init, random);
    } catch (const DeadlineExceeded&) {
      isOutOfTime_ = true;
      if (std::ssize(checkpoint) != k) return std::nullopt;
      std::ranges::sort(checkpoint);
      return Fit{checkpoint, {"checkpoint", 0, TerminationReason::kTimeLimit}};
    }
  }

  ScoredFit evaluate(Fit fit) {
    selector_.limited_.setDeadline(kInfinity);
    const double start = getMonotonicSeconds();
    if (request_.settings.isRefit) fit.medoids = previous_.renumber(fit.medoids);
    ScoredFit result{std::move(fit)};
    Labels labels = out_;
    if (hasDeadline() && out_.labels) {
      selector_.subtask_.reserveMemory(36.0 * selector_.size_, "the labels of the fits so far");
      result.labels.resize(selector_.size_);
      result.distances.resize(selector_.size_);
      labels = {result.labels.data(), result.distances.data()};
    }
    result.score = steps_.evaluate(result.fit.medoids, labels);
    labelledMedoids_ = result.fit.medoids;
    labellingSeconds_ = std::max(labellingSeconds_, getMonotonicSeconds() - start);
    return result;
  }

  void writeLabels(const ScoredFit& selected) {
    selector_.limited_.setDeadline(kInfinity);
    if (!out_.labels) return;
    if (hasDeadline()) {
      std::ranges::copy(selected.labels, out_.labels);
      std::ranges::copy(selected.distances, out_.distances);
    } else if (selected.fit.medoids != labelledMedoids_) {
      steps_.evaluate(selected.fit.medoids, out_);
    }
  }

  // Sets the lower bound, and improves the fit on the way. `request` needs only its limits.
  void prove(ScoredFit& best, BoundRequest request) {
    best.lowerBound = 0;
    if (isOutOfTime_) return;
    TerminationReason& reason = best.fit.diagnostics.terminationReason;
    try {
      if (!costs_) costs_ = steps_.createCosts();
    } catch (const DeadlineExceeded&) {
      reason = TerminationReason::kTimeLimit;
      return;
    }
    // For a fit that is known to be optimal, the bound only has to allow for rounding.
    const bool isOptimal = reason == TerminationReason::kExact;
    const Settings& settings = request_.settings;
    request.sites = best.fit.medoids;
    request.candidates = isOptimal ? best.fit.medoids : settings.candidates;
    request.fixedSites = fixed_;
    const BoundResult result =
        searchWithBound(selector_.subtask_, *costs_, request, settings.tuning);

    std::ranges::sort(request.sites);
    if (result.sites != request.sites) {
      ScoredFit improved = evaluate({result.sites, best.fit.diagnostics});
      if (improved.score.loss <= best.score.loss) best = std::move(improved);
    }
    const double loss = best.score.loss;
    double bound = std::min(costs_->unscale(result.lowerBound), loss);
    // The exact medoid may be one of several that are tied within a tolerance.
    if (isOptimal && bound < loss) bound *= 1 - kTieTolerance;
    best.lowerBound = bound;
    reason = result.terminationReason;
    // Costs that underflow in the bound's units prove less than its search concluded.
    const double provenGap = reason == TerminationReason::kExact ? 0 : request.maxGap;
    if (reason != TerminationReason::kTimeLimit && bound < loss * (1 - provenGap - kMaxRoundingGap))
      reason = TerminationReason::kMaxIterations;
  }

  FitSelector& selector_;
  const Request& request_;
  const Items& fixed_;
  const PreviousModel& previous_;
  const Steps& steps_;
  Labels out_;
  std::unique_ptr<ItemCosts> costs_;
  Items labelledMedoids_;
  Index stepsPerK_, finishedSteps_ = 0;
  double labellingSeconds_ = 0;
  bool isOutOfTime_ = false;
};

FitSelector::FitSelector(Context& context, const Request& request, Index size)
    : request_(request), size_(size), limited_(context), subtask_(limited_) {
  const Index fixedCount = std::ssize(request.settings.constraints.fixed());
  const Index minProvenK = std::max({request.minK, fixedCount + 1, Index{2}});
  if (request.maxGap && minProvenK <= request.maxK)
    NeighbourLists::reserveMemory(context, size, countCandidates(request.settings, size),
                                  minProvenK);
}

Settings FitSelector::createSettings() {
  Settings settings = request_.settings;
  if (request_.deadline < kInfinity)
    settings.saveCheckpoint = [this](const Items& medoids) { checkpoint_ = medoids; };
  return settings;
}

Clustering FitSelector::run(const PreviousModel& previous, const Steps& steps, Labels out) {
  return Run(*this, previous, steps, out).selectK();
}

}  // namespace exemplars::kmedoids
