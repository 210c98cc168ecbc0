#include "algorithms/medoid/nearest_mean.h"

#include "algorithms/medoid/loops.h"

namespace exemplars {

// How far rounding can move the mean, relative to the spread of the points.
constexpr double kMeanError = 2e-15;
// The rounding error in the energy of parallel rows, whose mean has no residue.
constexpr double kMaxParallelEnergy = 1e-26;

NearestMeanPass::Result NearestMeanPass::operator()(const Block& block) const {
  Result result{Ranking({.top = top}, kMeanError * transform.spread)};
  const double* residue =
      transform.metric->isOnUnitSphere() ? nullptr : transform.centreResidue.data();
  forEachChunk(transform, block, [&](const Chunk& chunk) {
    const PerRow squares = chunk.computeSquares(transform.centre.data(), residue);
    result.variance += (squares * chunk.weights()).sum() / transform.totalWeight;
    const double& radius = result.nearest.getCutoff().high;
    if (squares.minCoeff() > radius * radius) return;
    forEachCandidate(candidates, chunk, [&](Index row) {
      if (squares[row] <= radius * radius)
        result.nearest.offer(chunk.first() + row, std::sqrt(squares[row]));
    });
  });
  return result;
}

Medoids findNearestToMean(Context& context, const Dataset& data, const MetricTransform& transform,
                          const Query& query) {
  const auto total = data.run(context, NearestMeanPass{transform, query.candidates, query.top});
  Medoids result = total.nearest.getResult(context);
  for (RankedItem& item : result.top) {
    item.energy = item.energy * item.energy + total.variance;
    if (transform.metric->isOnUnitSphere() && item.energy < kMaxParallelEnergy) item.energy = 0;
  }
  return result;
}

}  // namespace exemplars
