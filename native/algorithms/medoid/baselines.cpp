#include "algorithms/medoid/baselines.h"

#include "algorithms/medoid/loops.h"
#include "algorithms/medoid/trimed.h"
#include "core/random.h"

namespace exemplars {
namespace {

// RAND's error, as a fraction of the diameter, unless `epsilon` gives it.
constexpr double kDefaultRandError = 0.1;
// Distances in one task, to amortize the scheduling of short distance rows.
constexpr Index kTaskDistances = 4096;

struct Estimates {
  std::vector<Candidate> candidates;  // `bound` holds the estimate. The lowest `top` come first.
  double threshold;                   // The highest estimate among those.
  double diameter;
};

// Samples with replacement, in proportion to weight.
std::vector<Index> sampleAnchors(const Space& space, Index count, std::uint64_t seed) {
  Random random(seed);
  std::vector<double> targets(count);
  for (double& target : targets) target = random.uniform() * space.traits().totalWeight;
  std::ranges::sort(targets);
  const double* weights = space.traits().weights;
  std::vector<Index> anchors;
  Index item = -1;
  double cumulativeWeight = 0;
  for (const double target : targets) {
    while (item < 0 || (cumulativeWeight <= target && item + 1 < space.size())) {
      ++item;
      cumulativeWeight += weights ? weights[item] : 1;
    }
    anchors.push_back(item);
  }
  return anchors;
}

Estimates estimateEnergies(Context& context, const Space& space, const Query& query,
                           Index anchorCount, Ranking& ranking) {
  const std::vector<Index> anchors = sampleAnchors(space, anchorCount, query.seed);
  const Index batchSize = context.threads();
  context.reserveMemory(8.0 * (batchSize + 3) * space.size(), "a row of distances for each thread");
  Matrix<double> columns(batchSize, space.size());
  Vector<double> sums = Vector<double>::Zero(space.size());
  double radius = kInfinity;
  for (Index first = 0; first < anchorCount; first += batchSize) {
    context.reportProgress("anchors", 0.5 * first / anchorCount);
    const Index count = std::min(batchSize, anchorCount - first);
    context.parallelFor(count, [&](Index i, int) {
      space.computeColumn(context, anchors[first + i], &columns(i, 0));
    });
    for (Index i = 0; i < count; ++i) {
      sums += columns.row(i);
      radius = std::min(radius, columns.row(i).maxCoeff());
    }
  }
  ranking.addRowCount(anchorCount);

  std::vector<Candidate> candidates = createCandidates(context, query, space.size());
  for (Candidate& item : candidates) item.bound = std::max(0.0, sums[item.index] / anchorCount);
  const Index top = std::min<Index>(query.top, candidates.size());
  std::partial_sort(candidates.begin(), candidates.begin() + top, candidates.end());
  const double threshold = candidates[top - 1].bound;
  return {std::move(candidates), threshold, 2 * radius};
}

}  // namespace

void searchBruteForce(Context& context, const Space& space, std::span<const Candidate> candidates,
                      Ranking& ranking) {
  const Index count = candidates.size(), step = ceilDiv(kTaskDistances, space.size());
  context.reserveMemory(8.0 * space.size() * context.threads(),
                        "a row of distances for each thread");
  std::vector<Array<double>> rows(context.threads());
  Array<double> energies(count);
  context.parallelFor(ceilDiv(count, step), [&](Index task, int slot) {
    context.reportProgress("rows", 1.0 * task * step / count);
    rows[slot].resize(space.size());
    for (Index i = task * step; i < std::min(count, (task + 1) * step); ++i) {
      energies[i] = space.computeRow(context, candidates[i].index, rows[slot].data());
    }
  });
  forEachIndex(context, count, [&](Index i) { ranking.offer(candidates[i].index, energies[i]); });
  ranking.addRowCount(count);
}

void searchRand(Context& context, const Space& space, const Query& query, Ranking& ranking) {
  const double error = query.epsilon > 0 ? query.epsilon : kDefaultRandError;
  const double anchorCount = std::log(space.size() + 1) / (error * error);
  if (anchorCount >= space.size()) {  // The exact answer costs less.
    return searchBruteForce(context, space, createCandidates(context, query, space.size()),
                            ranking);
  }
  Estimates estimates =
      estimateEnergies(context, space, query, std::max(1.0, std::ceil(anchorCount)), ranking);
  estimates.candidates.resize(std::min<Index>(query.top, estimates.candidates.size()));
  searchBruteForce(context, space, estimates.candidates, ranking);
}

void searchToprank(Context& context, const Space& space, const Query& query, Ranking& ranking) {
  const double size = space.size(), logSize = std::log(size);
  const Index anchorCount = std::clamp(std::ceil(std::cbrt(size * size * logSize)), 1.0, size);
  auto [candidates, threshold, diameter] =
      estimateEnergies(context, space, query, anchorCount, ranking);
  const double limit = threshold + 2 * diameter * std::sqrt(logSize / anchorCount);
  std::erase_if(candidates, [&](const Candidate& item) { return item.bound > limit; });
  searchBruteForce(context, space, candidates, ranking);
}

}  // namespace exemplars
