#include "algorithms/archetypes/search.h"

#include <cmath>

namespace exemplars::archetypes {
namespace {

// Draws a position with probability proportional to `masses`.
Index drawPosition(const Array<double>& masses, Random& random) {
  double remaining = random.uniform() * masses.sum();
  Index position = 0;
  while (position + 1 < masses.size() && (remaining -= masses[position]) >= 0) ++position;
  return position;
}

Array<double> applyWeights(const WorkingSet& set, const Array<double>& values) {
  return values * Eigen::Map<const Array<double>>(set.weights.data(), set.size());
}

// The fits that have an archetype near each archetype of an optimum.
class Basin {
 public:
  Basin(Context& context, const Solution& optimum, const ArchetypeTuning& tuning)
      : optimum_(optimum), squaredRadii_(Array<double>::Constant(optimum.fit.size(), kInfinity)) {
    const Matrix<double>& archetypes = optimum.fit.archetypes;
    for (Index j = 0; j < archetypes.rows(); ++j) {
      context.throwIfCancelled();
      for (Index l = 0; l < j; ++l) {
        const double radius =
            tuning.duplicateDistance * (archetypes.row(j) - archetypes.row(l)).squaredNorm();
        for (const Index end : {j, l}) squaredRadii_[end] = std::min(squaredRadii_[end], radius);
      }
    }
  }

  const Solution& optimum() const { return optimum_; }

  bool contains(Context& context, const Fit& fit) const {
    for (Index j = 0; j < fit.size(); ++j) {
      context.throwIfCancelled();
      const auto isNear = [&](Index l) {
        return (fit.archetypes.row(l) - optimum_.fit.archetypes.row(j)).squaredNorm() <=
               squaredRadii_[j];
      };
      // Most archetypes keep their index.
      bool hasMatch = isNear(j);
      for (Index l = 0; l < fit.size() && !hasMatch; ++l) hasMatch = isNear(l);
      if (!hasMatch) return false;
    }
    return true;
  }

 private:
  Solution optimum_;
  Array<double> squaredRadii_;
};

void selectBestOptima(Context& context, std::vector<Solution>& optima, Index maxCount,
                      const ArchetypeTuning& tuning) {
  for (const Solution& optimum : optima) {
    if (std::isnan(optimum.rss)) throw createInputChangedError();
  }
  std::ranges::stable_sort(optima, {}, &Solution::rss);
  const double maxRss = tuning.maxRssRatio * optima[0].rss;
  std::vector<Solution> selected;
  for (Solution& optimum : optima) {
    if (std::ssize(selected) == maxCount || optimum.rss > maxRss) break;
    const Basin basin(context, optimum, tuning);
    const auto isSame = [&](const Solution& better) { return basin.contains(context, better.fit); };
    if (std::ranges::none_of(selected, isSame)) selected.push_back(std::move(optimum));
  }
  optima = std::move(selected);
}

class BasinHopping {
 public:
  BasinHopping(Context& context, const WorkingSet& set, const Solution& start, Random& random)
      : context_(context),
        set_(set),
        random_(random),
        loss_(set),
        current_(start),
        relocationCounts_(Array<double>::Zero(start.fit.size())) {
    if (tuning_.maxBasins > 0) basins_.emplace_back(context, start, tuning_);
  }

  // Runs and returns a batch of trials, and accepts the best by the Metropolis criterion. The size
  // of a batch is fixed, so results do not depend on the number of threads.
  std::vector<Solution> step(double bestRss) {
    const Index count = rowLosses_.size() == 0 ? tuning_.firstBatchSize : tuning_.laterBatchSize;
    if (rowLosses_.size() == 0) computeLosses();
    const double allowedIncrease =
        -tuning_.temperature / current_.fit.size() * std::log1p(-random_.uniform());
    double cutoff = std::max(current_.rss, bestRss * (1 + allowedIncrease));
    std::vector<Move> moves;
    for (Index t = 0; t < count; ++t) moves.push_back(drawMove(trialCount_ + t));
    // The longest trials start first.
    std::ranges::stable_sort(moves, std::greater{}, &Move::kind);
    std::vector<Solution> trials(count);
    context_.parallelFor(count, [&](Index t, int) { trials[t] = runTrial(moves[t], cutoff); });

    const Solution* accepted = nullptr;
    for (Index t = 0; t < count; ++t) {
      const Solution& trial = trials[t];
      stallCount_ += trial.usedNewton;
      ++trialCount_;
      Basin basin(context_, trial, tuning_);
      const bool hasReturned = basin.contains(context_, current_.fit);
      returnCount_ += hasReturned;
      if (moves[t].kind == Kind::kPerturb) adaptPerturbation(hasReturned);
      if (trial.converged && std::ssize(basins_) < tuning_.maxBasins &&
          !findBasin(trial.fit, trial.rss))
        basins_.push_back(std::move(basin));
      if (hasReturned || !(trial.rss < cutoff)) continue;
      accepted = &trial;
      cutoff = trial.rss;
    }
    if (accepted) {
      current_ = *accepted;
      rowLosses_.resize(0);
      hasMoved_ = true;
    }
    return trials;
  }

  Index trialCount() const { return trialCount_; }

  // Whether nearly every trial returns to the start, as when the data has k distinct vertices.
  bool isSingleBasin() const {
    return !hasMoved_ && trialCount_ >= tuning_.minTrialsToStop &&
           returnCount_ >= tuning_.returnFraction * trialCount_;
  }

 private:
  enum class Kind { kRelocate, kReseed, kPerturb };  // By ascending cost.
  struct Move {
    Kind kind;
    Index archetype, position;  // For kRelocate.
    std::uint64_t seed;
  };

  void computeLosses() {
    rowLosses_ =
        applyWeights(set_, loss_.computeSquaredDistances(context_, current_.fit.archetypes));
    removalLosses_ = loss_.estimateRemovalLosses(context_, current_.fit.archetypes).max(0.0) +
                     tuning_.minGain / current_.fit.size() * current_.rss;
  }

  Move drawMove(Index trialIndex) {
    // Where descents stall, there are optima that differ slightly in many archetypes. These trials
    // take several times as long, so they come in pairs, which keep two threads busy.
    if ((trialIndex / 2 + 1) % tuning_.perturbationPeriod == 0 &&
        stallCount_ > tuning_.minStallFraction * trialCount_)
      return {Kind::kPerturb, 0, 0, random_.bits()};
    if (random_.uniform() < tuning_.reseedProbability) return {Kind::kReseed, 0, 0, random_.bits()};
    Move move{Kind::kRelocate, 0, drawPosition(rowLosses_, random_), 0};
    (removalLosses_ * (1 + relocationCounts_)).minCoeff(&move.archetype);
    ++relocationCounts_[move.archetype];
    rowLosses_[move.position] /= 10;  // Otherwise a few outliers would get every draw.
    return move;
  }

  Solution runTrial(const Move& move, double cutoff) const {
    Loss loss = move.kind == Kind::kReseed ? Loss(set_) : loss_;
    Fit fit = current_.fit;
    Stopping stopping{tuning_.trialTolerance, tuning_.maxTrialIterations};
    if (move.kind != Kind::kPerturb) stopping.cutoff = cutoff;
    if (move.kind == Kind::kRelocate) set_.setArchetype(fit, move.archetype, move.position);
    if (move.kind == Kind::kReseed) reseedArchetypes(loss, fit, Random(move.seed));
    if (move.kind == Kind::kPerturb) perturbArchetypes(fit, Random(move.seed));
    // A descent that enters a known basin need not find its optimum again.
    const Basin* basin = nullptr;
    Solution trial = descend(
        context_, loss, std::move(fit), stopping,
        [&](const Fit& next, double rss) { return (basin = findBasin(next, rss)) != nullptr; });
    return basin ? basin->optimum() : trial;
  }

  const Basin* findBasin(const Fit& fit, double rss) const {
    const auto match = std::ranges::find_if(basins_, [&](const Basin& basin) {
      return basin.optimum().rss <= rss && basin.contains(context_, fit);
    });
    return match == basins_.end() ? nullptr : &*match;
  }

  // Replaces two or three archetypes. `loss` must have no mixtures yet.
  void reseedArchetypes(Loss& loss, Fit& fit, Random random) const {
    const Index k = fit.size(), remaining = std::max<Index>(1, k - 2 - random.below(2));
    for (Index last = k - 1; last >= remaining; --last) {
      const Index j = random.below(last + 1);
      fit.archetypes.row(j) = fit.archetypes.row(last);
      std::swap(fit.sources[j], fit.sources[last]);
    }
    fit.archetypes.conservativeResize(remaining, Eigen::NoChange);
    fit.sources.resize(remaining);
    seedArchetypes(context_, loss, fit, k, Seeding::kRandom, random);
  }

  void adaptPerturbation(bool hasReturned) {
    const double factor = hasReturned ? tuning_.perturbationGrowth : tuning_.perturbationDecay;
    perturbation_ =
        std::clamp(factor * perturbation_, tuning_.minPerturbation, tuning_.maxPerturbation);
  }

  // Moves every archetype towards a row with a large residual.
  void perturbArchetypes(Fit& fit, Random random) const {
    for (Index j = 0; j < fit.size(); ++j) {
      const Index position = drawPosition(rowLosses_, random), index = set_.indices[position];
      const double fraction = perturbation_ * (1 - random.uniform());
      std::vector<Source>& sources = fit.sources[j];
      if (std::ranges::find(sources, index, &Source::index) != sources.end()) continue;
      for (Source& source : sources) source.weight *= 1 - fraction;
      sources.push_back({index, fraction});
      fit.archetypes.row(j) += fraction * (set_.rows.row(position) - fit.archetypes.row(j));
    }
  }

  Context& context_;
  const WorkingSet& set_;
  const ArchetypeTuning& tuning_ = *set_.tuning;
  Random& random_;
  Loss loss_;
  Solution current_;
  Array<double> rowLosses_;  // Each row's term of the RSS. Empty after an acceptance.
  Array<double> removalLosses_, relocationCounts_;
  std::vector<Basin> basins_;  // Of the optima that trials have converged on.
  Index trialCount_ = 0, stallCount_ = 0, returnCount_ = 0;
  double perturbation_ = tuning_.initialPerturbation;
  bool hasMoved_ = false;
};

SearchOutcome hopBasins(Context& context, const WorkingSet& set, std::vector<Solution>& optima,
                        const SearchBudget& budget, Random& random) {
  const ArchetypeTuning& tuning = *set.tuning;
  context.parallelFor(optima.size(), [&](Index index, int) {
    Loss loss(set);
    optima[index] = descend(context, loss, std::move(optima[index].fit),
                            {tuning.trialTolerance, tuning.maxTrialIterations});
  });
  selectBestOptima(context, optima, budget.maxOptima, tuning);
  BasinHopping search(context, set, optima[0], random);
  const double gainFactor = 1 - tuning.minGain / optima[0].fit.size();
  Index lastGain = 0;
  while (search.trialCount() < std::min(lastGain + budget.maxTrialsWithoutGain, budget.maxTrials)) {
    const double rss = optima[0].rss;
    if (rss <= kZeroRss) break;
    std::ranges::move(search.step(rss), std::back_inserter(optima));
    selectBestOptima(context, optima, budget.maxOptima, tuning);
    if (optima[0].rss < gainFactor * rss) lastGain = search.trialCount();
    if (lastGain == 0 && search.isSingleBasin()) return SearchOutcome::kSingleBasin;
  }
  return lastGain > 0 ? SearchOutcome::kImproved : SearchOutcome::kUnchanged;
}

}  // namespace

void seedArchetypes(Context& context, Loss& loss, Fit& fit, Index k, Seeding seeding,
                    Random& random) {
  const WorkingSet& set = loss.set();
  while (fit.size() < k) {
    // With no archetypes, distances are measured from the mean.
    const Array<double> distances = loss.computeSquaredDistances(
        context, fit.size() > 0 ? fit.archetypes : Matrix<double>::Zero(1, set.rows.cols()));
    Array<double> masses = applyWeights(set, distances);
    const Index targetSize =
        std::min(k, fit.size() + 1 + fit.size() / set.tuning->archetypesPerExtraSeed);
    for (bool isFirst = true; fit.size() < targetSize; isFirst = false) {
      Index position = 0;
      if (isFirst && seeding == Seeding::kFurthest) {
        distances.maxCoeff(&position);
      } else {
        position = drawPosition(masses, random);
      }
      set.setArchetype(fit, fit.size(), position);
      masses[position] = 0;
    }
  }
}

SearchOutcome searchOptima(Context& context, const WorkingSet& set, std::vector<Solution>& optima,
                           const SearchBudget& budget, Random& random) {
  const ArchetypeTuning& tuning = *set.tuning;
  // The Gram matrix costs rows²·columns, and saves (columns - rows)·rows·k in every step.
  const double descents = optima.size() + std::min(budget.maxTrialsWithoutGain, budget.maxTrials);
  const double savedFraction = 1 - static_cast<double>(set.size()) / set.columns;
  if (set.size() > tuning.gramRowFactor * optima[0].fit.size() * descents * savedFraction ||
      !(optima[0].rss > tuning.minGramRss * set.squaredNorms.maxCoeff())) {
    return hopBasins(context, set, optima, budget, random);
  }
  const WorkingSet reduced = set.reduceColumns(context);
  for (Solution& optimum : optima) reduced.mixSources(optimum.fit);
  const SearchOutcome outcome = hopBasins(context, reduced, optima, budget, random);
  for (Solution& optimum : optima) {
    set.mixSources(optimum.fit);
    optimum.projectionResiduals.resize(0, 0);
  }
  return outcome;
}

}  // namespace exemplars::archetypes
