#include "algorithms/archetypes/mixtures.h"

#include <numeric>

#include "algorithms/archetypes/batch.h"

namespace exemplars::archetypes {

void Mixtures::resize(const WorkingSet& set, Index k) {
  const Index maxSize = std::min(set.columns + 1, kMaxSize);
  if (supports.size() == 0) supports.setZero(set.size(), maxSize + 1);
  shares.resize(set.size(), std::min(k, maxSize));
  squaredDistances.resize(set.size());
}

QuadraticModel evaluateHull(Context& context, const WorkingSet& set, const Hull& hull,
                            const EvaluationOptions& options, Mixtures& mixtures) {
  if (options.rowCount == 0) throw createInputChangedError();
  mixtures.resize(set, hull.size());
  const double minRss = options.minBatchRss * hull.getMaxSquaredNorm();
  if (hull.size() <= Mixtures::kMaxSize &&
      (options.expectedRss == 0 || options.expectedRss > minRss)) {
    QuadraticModel quadratic = evaluateInBatches(context, set, hull, options.rowCount, mixtures);
    if (quadratic.rss > minRss * std::accumulate(set.weights.begin(), set.weights.end(), 0.0))
      return quadratic;
  }
  return set.parallelReduce(context, options.rowCount, hull.size(), [&](Index begin, Index size) {
    QuadraticModel sums(hull);
    Projector projector(context, hull, options.expectedRss);
    WorkingSet::forEachTile(context, begin, size, [&](Index first, Index count) {
      projector.loadTile(&set.rows(first, 0), count);
      for (Index row = first; row < first + count; ++row) {
        Vertex* support = &mixtures.supports(row, 0);
        const double distance = projector.project(row - first, {support + 1, support[0]});
        support[0] = static_cast<Vertex>(
            std::min<Index>(projector.support().size(), mixtures.shares.cols()));
        std::copy_n(projector.support().data(), support[0], support + 1);
        std::copy_n(projector.shares().data(), support[0], &mixtures.shares(row, 0));
        mixtures.squaredDistances[row] = distance;
        sums.add(projector, distance, set.weights[row], set.columns);
      }
    });
    return sums;
  });
}

}  // namespace exemplars::archetypes
