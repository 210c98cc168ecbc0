#include "algorithms/kmedoids/coreset.h"

#include <cmath>
#include <map>

#include "algorithms/kmedoids/passes.h"
#include "algorithms/kmedoids/sampling.h"
#include "metrics/chunk.h"

namespace exemplars::kmedoids {
namespace {

// Wide rows make a coreset smaller, down to this size.
constexpr Index kMinSizePerMedoid = 16;
// Keeps the importances finite where every row of the source equals an anchor.
constexpr double kMinReferenceDistance = 1e-30;

// Above the limit on rows, a coreset is an eighth of that limit by 1.7 times as many.
constexpr int kShrinkExponent = 4;

// The passes that follow refine the medoids, so one or two rounds of swaps are enough.
constexpr SwapOptions kSwapOptions{0, 1, 0, 0.05};

using Weights = std::map<Index, double>;

// Just above getMaxSwapRows() a coreset has about all rows, so that neither time nor loss jumps
// there. It then shrinks to its least size.
Index getCoresetSize(const CoresetTask& task) {
  const Tuning& tuning = task.settings.tuning;
  const Index rowCount = task.data.rows(), columnCount = task.data.columns();
  const Index maxSwapRows = std::min(getMaxSwapRows(tuning, task.k, columnCount), rowCount);
  const double ratio = 1.0 * maxSwapRows / rowCount;
  const auto size = static_cast<Index>(maxSwapRows * std::pow(ratio, kShrinkExponent));
  return std::max(std::min(size, tuning.maxGatheredValues / columnCount),
                  getMinCoresetSize(tuning, task.k, columnCount));
}

Coreset gatherCoreset(Context& context, const Dataset& data, const Weights& weights) {
  Coreset coreset;
  for (const auto& [row, weight] : weights) coreset.rows.push_back(row);
  coreset.sample = data.gather(context, coreset.rows);
  Index position = 0;
  for (const auto& [row, weight] : weights) coreset.sample.weights[position++] = weight;
  return coreset;
}

// Inverse-probability weights, calibrated so that each cell sums to its exact weight. Each draw
// takes a share of the correction in proportion to its variance (Deville and Särndal, 1992).
Weights estimateWeights(const DrawPass::Result& result, double totalWeight) {
  std::vector<DrawPass::Draw> draws;
  for (const auto& entry : result.byImportance.entries()) draws.push_back(entry.item);
  for (const auto& cell : result.byCell) {
    for (const auto& entry : cell.entries()) draws.push_back(entry.item);
  }
  // The result may have come from a worker.
  std::erase_if(draws, [&](const auto& draw) {
    return draw.cell < 0 || draw.cell >= result.cellWeights.size();
  });
  std::ranges::sort(draws, {}, &DrawPass::Draw::row);
  draws.erase(std::ranges::unique(draws, {}, &DrawPass::Draw::row).begin(), draws.end());

  // Both samples use the same random number for a row, so the greater probability applies.
  const auto getInverseProbability = [&](const DrawPass::Draw& draw) {
    const double inCell =
        draw.isInCellSample() ? result.byCell[draw.cell].threshold() / draw.weight : kInfinity;
    return std::max(1.0, std::min(result.byImportance.threshold() / draw.importance, inCell));
  };
  const auto getVariance = [&](const DrawPass::Draw& draw) {
    const double factor = getInverseProbability(draw), share = draw.weight / totalWeight;
    return share * share * factor * (factor - 1);
  };
  Array<double> errors = result.cellWeights, variances = Array<double>::Zero(errors.size());
  for (const DrawPass::Draw& draw : draws) {
    const double estimate = draw.weight * getInverseProbability(draw);
    errors[draw.cell] -= estimate;
    variances[draw.cell] += getVariance(draw);
  }
  Weights weights;
  for (const DrawPass::Draw& draw : draws) {
    const double variance = getVariance(draw);
    const double share = variance > 0 ? variance / variances[draw.cell] : 0;
    const double estimate = draw.weight * getInverseProbability(draw) + share * errors[draw.cell];
    weights.emplace_hint(weights.end(), draw.row, std::max(estimate, draw.weight) / totalWeight);
  }
  return weights;
}

}  // namespace

void Coreset::addCandidates(Context& context, const Dataset& data, const Items& candidates) {
  Weights weights;
  for (Index position = 0; position < std::ssize(rows); ++position) {
    weights.emplace_hint(weights.end(), rows[position], sample.weights[position]);
  }
  for (const Index row : candidates) weights.emplace(row, 0);
  if (weights.size() == rows.size()) return;
  Coreset extended = gatherCoreset(context, data, weights);
  rows = std::move(extended.rows);
  sample = std::move(extended.sample);
}

Items Coreset::findPositions(const Items& sampledRows) const {
  Items positions;
  for (const Index row : sampledRows) {
    positions.push_back(std::ranges::lower_bound(rows, row) - rows.begin());
  }
  return positions;
}

Index getMinCoresetSize(const Tuning& tuning, Index k, Index columnCount) {
  const Index minSize = std::clamp(tuning.minCoresetValues / columnCount, tuning.minCoresetSize,
                                   4 * tuning.minCoresetSize);
  const Index size = std::max(minSize, tuning.coresetSizePerMedoid * k);
  return std::max(std::min(size, tuning.maxGatheredValues / columnCount), kMinSizePerMedoid * k);
}

Index getMaxSwapRows(const Tuning& tuning, Index k, Index columnCount) {
  return std::max(tuning.maxSwapRows, 2 * getMinCoresetSize(tuning, k, columnCount));
}

Coreset drawPilot(const CoresetTask& task) {
  const auto& [context, data, transform, settings, k, random] = task;
  Items rows = drawStratified(data.rows(),
                              getMinCoresetSize(settings.tuning, k, data.columns()) / 4, random);
  Sample sample = data.gather(context, rows);
  if (!(sample.weights.sum() > 0)) sample.weights.setOnes();
  return {std::move(rows), std::move(sample)};
}

Anchors drawAnchors(const CoresetTask& task, const Coreset& source, const Items& medoids) {
  const auto& [context, data, transform, settings, k, random] = task;
  const Points rows = source.sample.points();
  const Settings unrestricted;
  for (Precision precision = Precision::kSingle;; precision = getNextPrecision(precision)) {
    const PointTiles distances(context, transform, rows, precision);
    const Problem problem(context, distances, rows.weights, unrestricted, random);
    Assignment assignment(problem, medoids);
    addSeeds(problem, assignment, k, random);
    if (!distances.resolves(assignment.meanDistance())) continue;
    addSeeds(problem, assignment, std::min(settings.tuning.anchorsPerMedoid * k, rows.rows),
             random);
    return {assignment.medoids(), assignment.meanDistance(), distances.precision()};
  }
}

Coreset drawCoreset(const CoresetTask& task, const Coreset& source, const Anchors& anchors) {
  const auto& [context, data, transform, settings, k, random] = task;
  const Index size = getCoresetSize(task);
  const Index cellCapacity = ceilDiv(size, 4 * std::ssize(anchors.positions));
  const Sample anchorRows =
      MemoryDataset(source.sample.points()).gather(context, anchors.positions);
  // Half of the draws follow the weights, and half the loss.
  const double weightFactor = 0.5 * static_cast<double>(size) / transform.totalWeight;
  const DrawPass pass{{transform, anchors.precision, toPoints(transform, anchorRows.points())},
                      weightFactor,
                      1 / std::max(anchors.meanDistance, kMinReferenceDistance),
                      size + size / 4,
                      cellCapacity,
                      random.bits()};
  DrawPass::Result result = data.run(context, pass);
  result.byImportance.truncate(pass.capacity);
  for (auto& cell : result.byCell) cell.truncate(cellCapacity);

  Weights weights = estimateWeights(result, transform.totalWeight);
  // Fewer than k rows may have a weight.
  for (const Index position : anchors.positions) weights.emplace(source.rows[position], 0);
  Coreset coreset = gatherCoreset(context, data, weights);
  const double threshold = result.byImportance.threshold();
  coreset.referenceDistance =
      threshold > 1 ? threshold / pass.distanceFactor : anchors.meanDistance;
  return coreset;
}

PointFit fitCoreset(const CoresetTask& task, Context& context, Coreset& coreset,
                    const Items& candidates, const Items& init) {
  Items extraRows = candidates;
  extraRows.insert(extraRows.end(), init.begin(), init.end());
  coreset.addCandidates(context, task.data, extraRows);
  Settings settings{
      .candidates = coreset.findPositions(candidates.empty() ? candidates : extraRows),
      .tuning = task.settings.tuning,
      .isRefit = task.settings.isRefit,
      .constraints = Constraints(coreset.findPositions(task.settings.constraints.fixed())),
      .saveCheckpoint = [&](const Items& positions) {
        task.settings.saveCheckpoint(selectItems(coreset.rows, positions));
      }};
  return fitPoints(context, task.transform, coreset.sample.points(), settings, task.k,
                   coreset.findPositions(init), kSwapOptions, task.random);
}

}  // namespace exemplars::kmedoids
