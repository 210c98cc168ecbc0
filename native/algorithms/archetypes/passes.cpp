#include "algorithms/archetypes/passes.h"

#include "algorithms/archetypes/mixtures.h"
#include "core/random.h"

namespace exemplars::archetypes {
namespace {

// Rows in a block: enough to amortize merging its result, and few enough to balance the threads.
constexpr Index kMaxBlockRows = 20 * kTileRows;
constexpr Index kMinBlockRows = 4 * kTileRows;
constexpr Index kBlockValues = 1 << 17;

const double* getWeights(const Block& block, Index first) {
  return block.weights ? block.weights + first : nullptr;
}

WorkingSet loadBlock(const Standardizer& scaler, const Block& block) {
  WorkingSet set;
  set.columns = scaler.columns;
  set.rows = scaler.transform(block.context, block);
  for (Index i = 0; i < block.rows; ++i) {
    const double weight = block.weight(i) / scaler.weight;
    set.weights.push_back(weight > 0 ? weight : 0);
    if (!(weight > 0)) set.rows.row(i).setZero();  // Its scaled values may be infinite.
  }
  set.squaredNorms = set.rows.rowwise().squaredNorm();
  return set;
}

}  // namespace

Index EvaluationPass::blockRows(Index columns) const {
  return std::clamp(roundUp(kBlockValues / columns, kTileRows), kMinBlockRows, kMaxBlockRows);
}

Evaluation EvaluationPass::operator()(const Block& block) const {
  // A lower bound on the sum of the importances, which holds even if the residuals are all 0.
  const double minImportanceSum = 0.8 * (1 - residualFraction);
  const WorkingSet set = loadBlock(scaler, block);
  Mixtures mixtures;
  Evaluation evaluation{
      evaluateHull(block.context, set, hull, {expectedRss, minBatchRss, set.size()}, mixtures),
      Extremes(query),
      {sampleSize, minImportanceSum / (sampleSize + 1)},
      {furthestSize, expectedRss}};
  if (query.capacity > 0) {
    WorkingSet::forEachTile(block.context, 0, set.size(), [&](Index first, Index count) {
      evaluation.extremes.scan(query, &set.rows(first, 0), count, block.first + first,
                               &set.weights[first]);
    });
  }
  Random random(seed, block.first);
  const double perResidual = residualFraction / expectedRss,
               perDistance = distanceFraction / meanSquare,
               uniformFraction = 1 - residualFraction - distanceFraction;
  for (Index i = 0; i < set.size(); ++i) {
    const double weight = set.weights[i];
    if (weight == 0) continue;
    const double distance = mixtures.squaredDistances[i];
    const double importance =
        weight * (perResidual * distance + perDistance * set.squaredNorms[i] + uniformFraction);
    evaluation.sample.offer({block.first + i, weight, importance}, importance,
                            1 - random.uniform());
    evaluation.furthest.offer({block.first + i, 0, distance}, distance, 1);
  }
  return evaluation;
}

Extremes ExtremesPass::operator()(const Block& block) const {
  Extremes extremes(query);
  scaler.forEachTile(block.context, block, [&](Index first, Index count, const double* tile) {
    extremes.scan(query, tile, count, block.first + first, getWeights(block, first));
  });
  return extremes;
}

}  // namespace exemplars::archetypes
