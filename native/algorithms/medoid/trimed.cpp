#include "algorithms/medoid/trimed.h"

#include "algorithms/medoid/loops.h"
#include "core/random.h"

namespace exemplars {
namespace {

// `choosePivot` returns the position of the candidate whose distance row is computed next.
template <class Chooser>
void search(Context& context, const Space& space, std::vector<Candidate>& candidates,
            Index maxRowCount, Ranking& ranking, const Chooser& choosePivot) {
  const bool hasBound = space.traits().hasTriangleInequality;
  const bool isDirected = hasBound && !space.traits().isSymmetric;
  const double initialCount = candidates.size();
  context.reserveMemory(16.0 * space.size(), "a row of distances");
  Array<double> row(space.size()), column(isDirected ? space.size() : 0);
  std::erase_if(candidates, [&](const Candidate& item) { return ranking.tryPrune(item); });
  for (Index rowCount = 0; rowCount < maxRowCount && !candidates.empty(); ++rowCount) {
    std::swap(candidates[choosePivot(candidates)], candidates.back());
    const Index pivot = candidates.back().index;
    candidates.pop_back();
    const double energy = space.computeRow(context, pivot, row.data());
    const double inwardEnergy =
        isDirected ? space.computeColumn(context, pivot, column.data()) : energy;
    ranking.offer(pivot, energy);
    ranking.addRowCount(isDirected ? 2 : 1);

    Index survivorCount = 0;
    forEachIndex(context, candidates.size(), [&](Index position) {
      Candidate item = candidates[position];
      const double outward = row[item.index], inward = isDirected ? column[item.index] : outward;
      const double bound = computeTriangleBound(energy, inwardEnergy, outward, inward);
      if (hasBound) item.bound = std::max(item.bound, bound);
      if (!ranking.tryPrune(item)) candidates[survivorCount++] = item;
    });
    candidates.resize(survivorCount);
    context.reportProgress("rows", 1 - survivorCount / initialCount);
  }
}

}  // namespace

std::vector<Candidate> createCandidates(Context& context, const Query& query, Index size) {
  const Index count = query.getCandidateCount(size);
  context.reserveMemory(1.0 * sizeof(Candidate) * count, "a bound for each item");
  std::vector<Candidate> candidates;
  candidates.reserve(count);
  forEachCandidate(context, query, size, [&](Index index) { candidates.push_back({index, 0}); });
  return candidates;
}

// Sampling each pivot from the remaining candidates is equivalent to shuffling them beforehand.
void searchTrimed(Context& context, const Space& space, const Query& query, Ranking& ranking) {
  Random random(query.seed);
  std::vector<Candidate> candidates = createCandidates(context, query, space.size());
  search(context, space, candidates, space.size(), ranking,
         [&](const auto& remaining) { return random.below(remaining.size()); });
}

void searchBestFirst(Context& context, const Space& space, std::vector<Candidate> candidates,
                     Ranking& ranking) {
  advanceBestFirst(context, space, candidates, space.size(), ranking);
}

void advanceBestFirst(Context& context, const Space& space, std::vector<Candidate>& candidates,
                      Index maxRowCount, Ranking& ranking) {
  search(context, space, candidates, maxRowCount, ranking, [](const auto& remaining) {
    return std::min_element(remaining.begin(), remaining.end()) - remaining.begin();
  });
}

}  // namespace exemplars
