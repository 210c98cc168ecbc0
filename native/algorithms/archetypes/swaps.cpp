#include "algorithms/archetypes/swaps.h"

#include "algorithms/archetypes/candidates.h"

namespace exemplars::archetypes {
namespace {

// A race tests its sum after each tile, and ends after kMaxRaceRows.
constexpr Index kRaceTileRows = 12, kMaxRaceRows = 32 * kRaceTileRows;
constexpr Index kCandidatesPerTask = 8;
// The survivors of a race that are evaluated on the whole set.
constexpr Index kMaxFinalists = 4;
// A relative gain below this is rounding error.
constexpr double kMinSwapGain = 1e-12;
// One target of the candidates is this far beyond the archetypoid, as a fraction of its height.
constexpr double kOutwardStep = 0.5;
// The search stops after this many returns to its best fit.
constexpr Index kMaxReturns = 12;
// It continues from a worse fit if the relative loss is below a random fraction of this over k.
constexpr double kAcceptedLoss = 0.15;
// The projections that a rejected candidate takes, on average.
constexpr double kRowsPerRejection = 40;

std::vector<Index> findSmallest(const Array<double>& values, Index count) {
  std::vector<std::pair<double, Index>> entries;
  for (Index i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) entries.emplace_back(values[i], i);
  }
  count = std::min<Index>(count, entries.size());
  std::partial_sort(entries.begin(), entries.begin() + count, entries.end());
  std::vector<Index> positions;
  for (Index rank = 0; rank < count; ++rank) positions.push_back(entries[rank].second);
  return positions;
}

// Compares swaps with one fit, row by row. Rows with large residuals tend to come first, so that a
// swap shows its gains before it can be rejected for its losses.
class SwapRace {
 public:
  struct Entry {
    double change;  // In the RSS of the rows compared. Infinite if the swap was rejected.
    Index position, rowCount;
    auto operator<=>(const Entry&) const = default;
  };

  SwapRace(Context& context, const WorkingSet& set, const Fit& fit, double rss, Random& random)
      : context_(context), set_(set), fit_(fit), rss_(std::max(rss, kZeroRss)) {
    evaluateHull(context, set, Hull(context, fit.archetypes, set.columns),
                 {rss_, set.tuning->minBatchRss, set.size()}, mixtures_);
    outward_ = computeOutwardDirections(context, fit.archetypes, set.columns);
    Array<double> keys(set.lossRows);
    for (Index i = 0; i < set.lossRows; ++i)
      keys[i] = random.uniform() / (set.weights[i] * (mixtures_.squaredDistances[i] + rss_));
    order_ = findSmallest(keys, kMaxRaceRows);
    rows_.resize(order_.size(), set.rows.cols());
    for (Index i = 0; i < rows_.rows(); ++i) rows_.row(i) = set.rows.row(order_[i]);
  }

  // Up to `count` rows that are not archetypoids, from four rankings in turn.
  std::vector<Index> selectCandidates(Index j, const QuadraticModel& model, Index count) const {
    const Index stride = set_.rows.cols();
    Matrix<double> target = fit_.archetypes.row(j);
    if (model.hessian(j, j) > 0)
      addScaled(target.data(), 1 / model.hessian(j, j), &model.negativeGradient(j, 0), stride);
    Array<double> fromTarget(set_.size()), fromBeyond(set_.size()), inward(set_.size());
    for (Index i = 0; i < set_.size(); ++i) {
      inward[i] = -dot(&set_.rows(i, 0), &outward_(j, 0), stride);
      fromTarget[i] = set_.squaredNorms[i] - 2 * dot(&set_.rows(i, 0), target.data(), stride);
      fromBeyond[i] = fromTarget[i] + 2 * kOutwardStep * inward[i];
    }
    const std::vector<Index> rankings[] = {
        findSmallest(fromTarget, count), findSmallest(fromBeyond, count),
        findSmallest(inward, count), findSmallest(-mixtures_.squaredDistances, count / 8 + 1)};
    std::vector<bool> isUsed(set_.size());
    for (const auto& sources : fit_.sources) isUsed[set_.findPosition(sources[0].index)] = true;
    std::vector<Index> candidates;
    for (Index rank = 0; rank < count; ++rank) {
      for (const std::vector<Index>& ranking : rankings) {
        if (rank >= std::ssize(ranking) || isUsed[ranking[rank]]) continue;
        isUsed[ranking[rank]] = true;
        if (std::ssize(candidates) < count) candidates.push_back(ranking[rank]);
      }
    }
    return candidates;
  }

  // One entry for each candidate to replace archetypoid j, best first.
  std::vector<Entry> run(Index j, const std::vector<Index>& candidates) const {
    std::vector<Entry> entries(candidates.size());
    context_.parallelForRanges(entries.size(), kCandidatesPerTask, [&](Index first, Index count) {
      Matrix<double> vertices = fit_.archetypes;
      Hull hull(context_, vertices, set_.columns);
      Projector projector(context_, hull, rss_, kRaceTileRows);
      for (Index index = first; index < first + count; ++index) {
        vertices.row(j) = set_.rows.row(candidates[index]);
        hull = Hull(context_, vertices, set_.columns);
        entries[index] = compare(projector, candidates[index]);
      }
    });
    std::ranges::sort(entries);
    return entries;
  }

 private:
  Entry compare(Projector& projector, Index position) const {
    double sum = 0, sumOfSquares = 0, remainingRss = rss_;
    for (Index first = 0; first < rows_.rows(); first += kRaceTileRows) {
      context_.throwIfCancelled();
      const Index count = std::min(kRaceTileRows, rows_.rows() - first);
      projector.loadTile(&rows_(first, 0), count);
      for (Index i = 0; i < count; ++i) {
        const Index row = order_[first + i];
        const Vertex* support = &mixtures_.supports(row, 0);
        const double weight = set_.weights[row], before = mixtures_.squaredDistances[row];
        const double change = weight * (projector.project(i, {support + 1, support[0]}) - before);
        sum += change;
        sumOfSquares += change * change;
        remainingRss -= weight * before;
      }
      const double limit = set_.tuning->raceDeviations * std::sqrt(sumOfSquares);
      if (!(sum <= std::min(limit, std::max(remainingRss, 0.0))))
        return {kInfinity, position, first + count};
    }
    return {sum, position, rows_.rows()};
  }

  Context& context_;
  const WorkingSet& set_;
  const Fit fit_;
  const double rss_;
  Mixtures mixtures_;
  Matrix<double> outward_;
  std::vector<Index> order_;  // The positions of the rows to compare,
  Matrix<double> rows_;       // and their values.
};

}  // namespace

Solution SwapSearch::descend(Fit fit, Index candidateCount) {
  const Index k = fit.size();
  QuadraticModel model = loss_.evaluate(context_, fit.archetypes);
  std::optional<SwapRace> race;
  const auto trySwap = [&](Index j) {
    if (!race) {
      race.emplace(context_, set_, fit, model.rss, random_);
      projectionCount_ += set_.size();
    }
    const auto entries = race->run(j, race->selectCandidates(j, model, candidateCount));
    for (const SwapRace::Entry& entry : entries) projectionCount_ += entry.rowCount;
    for (Index rank = 0; rank < std::min(kMaxFinalists, std::ssize(entries)); ++rank) {
      if (entries[rank].change == kInfinity) break;
      Fit next = fit;
      set_.setArchetype(next, j, entries[rank].position);
      QuadraticModel trial = loss_.evaluate(context_, next.archetypes);
      projectionCount_ += set_.lossRows;
      if (!(model.rss - trial.rss > kMinSwapGain * std::abs(model.rss))) continue;
      fit = std::move(next);
      model = std::move(trial);
      race.reset();
      return true;
    }
    return false;
  };
  Index swapCount = 0, failureCount = 0;
  const auto hasConverged = [&] { return failureCount == k || !(model.rss > kZeroRss); };
  for (Index j = 0; !hasConverged() && swapCount < maxSwaps_; j = (j + 1) % k) {
    const bool isImproved = trySwap(j);
    swapCount += isImproved;
    failureCount = isImproved ? 0 : failureCount + 1;
  }
  return {std::move(fit), model.rss, hasConverged(), model.shares, swapCount};
}

// Replaces about half of the archetypoids by rows near random points between them and other rows.
Fit SwapSearch::perturb(const Solution& solution) {
  Matrix<double> targets = solution.fit.archetypes;
  const Index k = targets.rows();
  for (Index count = 2 + random_.below(std::max<Index>(k - 1, 1)); count > 0; --count) {
    const Index j = random_.below(k), position = random_.below(set_.size());
    const double fraction = std::min(1.0, 1.5 * random_.uniform());
    targets.row(j) *= 1 - fraction;
    addScaled(&targets(j, 0), fraction, &set_.rows(position, 0), targets.cols());
  }
  return placeAtNearestRows(context_, set_, targets, true);
}

Solution SwapSearch::search(Fit fit, double budget, Index effort) {
  const ArchetypeTuning& tuning = *set_.tuning;
  const Index k = fit.size();
  budget *= effort / getProjectionCost(k, set_.columns);
  Solution best = descend(std::move(fit), tuning.swapCandidates);
  // Part of the budget is for the last round, which tries as many rows as that allows.
  const double lastBudget = std::min(budget / 3, kRowsPerRejection * k * set_.size());
  const Index maxFailures = effort * tuning.perturbationsPerArchetypoid * k;
  Solution current = best;
  Index failureCount = 0, returnCount = 0;
  while (failureCount < maxFailures && returnCount < effort * kMaxReturns &&
         projectionCount_ < budget - lastBudget && best.converged && best.rss > kZeroRss) {
    Solution trial = descend(perturb(current), tuning.swapCandidates / 2);
    trial.iterations += current.iterations;
    const double change = trial.rss / best.rss - 1;
    ++failureCount;
    returnCount += std::abs(change) <= kMinSwapGain;
    if (!trial.converged || !(change < kAcceptedLoss / k * random_.uniform())) continue;
    current = std::move(trial);
    if (change >= -kMinSwapGain) continue;
    best = current;
    failureCount = returnCount = 0;
  }
  const double count = std::min<double>(lastBudget / (kRowsPerRejection * k), set_.size());
  if (!best.converged || count <= tuning.swapCandidates) return best;
  Solution polished = descend(best.fit, static_cast<Index>(count));
  polished.iterations += best.iterations;
  return polished;
}

}  // namespace exemplars::archetypes
