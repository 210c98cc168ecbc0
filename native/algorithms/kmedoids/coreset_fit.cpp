#include "algorithms/kmedoids/coreset_fit.h"

#include "algorithms/kmedoids/coreset.h"
#include "algorithms/kmedoids/labels.h"
#include "algorithms/kmedoids/refine.h"
#include "algorithms/kmedoids/sampling.h"
#include "core/subtask_context.h"

namespace exemplars::kmedoids {
namespace {

constexpr int kMaxCoresets = 4;

Items findNearestCandidates(Context& context, const Dataset& data, const MetricTransform& transform,
                            const Items& rows, const Items& candidates) {
  if (rows.empty()) return {};
  const Sample points = data.gather(context, rows);
  Items nearest(rows.size(), candidates[0]);
  std::vector<double> minDistances(rows.size(), kInfinity), distances(rows.size());
  std::vector<std::int32_t> labels(rows.size());
  const Index step = ceilDiv(kGatherValues, data.columns());
  for (Index first = 0; first < std::ssize(candidates); first += step) {
    const std::span batch(&candidates[first], std::min(step, std::ssize(candidates) - first));
    computeLabels(context, MemoryDataset(points.points()), transform,
                  data.gather(context, batch).points(), {labels.data(), distances.data()});
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!(distances[i] < minDistances[i])) continue;
      minDistances[i] = distances[i];
      nearest[i] = batch[labels[i]];
    }
  }
  return nearest;
}

// The candidates that the search on a coreset considers: those in it, a uniform sample, and the
// nearest to each of its anchors, so that a rare cluster has one.
Items selectCandidates(const CoresetTask& task, const Coreset& coreset) {
  const Items& candidates = task.settings.candidates;
  const Index size = getMinCoresetSize(task.settings.tuning, task.k, task.data.columns());
  Items selected =
      selectItems(candidates, drawStratified(std::ssize(candidates), size, task.random));
  if (selected.size() == candidates.size()) return selected;
  const auto isCandidate = [&](Index row) { return std::ranges::binary_search(candidates, row); };
  std::ranges::copy_if(coreset.rows, std::back_inserter(selected), isCandidate);
  Items anchors = selectItems(coreset.rows, drawAnchors(task, coreset, {}).positions);
  std::erase_if(anchors, isCandidate);
  const Items nearest =
      findNearestCandidates(task.context, task.data, task.transform, anchors, candidates);
  selected.insert(selected.end(), nearest.begin(), nearest.end());
  return selected;
}

}  // namespace

bool needsCoreset(const Dataset& data, Index k, const Tuning& tuning) {
  const bool fitsInMemory =
      data.inMemory() || data.rows() * data.columns() <= tuning.maxGatheredValues;
  return data.rows() > (fitsInMemory ? getMaxSwapRows(tuning, k, data.columns())
                                     : 2 * getMinCoresetSize(tuning, k, data.columns()));
}

Fit fitByCoreset(const CoresetTask& task, const Items& init) {
  task.context.reportProgress("sampling", 0);
  SubtaskContext subtask(task.context, 0.1, 0.4);
  Coreset coreset = drawPilot(task);
  PointFit fit{};
  Items medoids = init;
  for (int round = 0; round < kMaxCoresets; ++round) {
    coreset = drawCoreset(task, coreset, drawAnchors(task, coreset, fit.medoids));
    fit = fitCoreset(task, subtask, coreset, selectCandidates(task, coreset), medoids);
    medoids = selectItems(coreset.rows, fit.medoids);
    if (!(coreset.referenceDistance > task.settings.tuning.maxReferenceRatio * fit.meanDistance))
      break;
  }
  return refine(task, coreset, fit.precision, std::move(medoids));
}

}  // namespace exemplars::kmedoids
