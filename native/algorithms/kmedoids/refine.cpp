#include "algorithms/kmedoids/refine.h"

#include <unordered_set>

#include "algorithms/kmedoids/labels.h"
#include "algorithms/kmedoids/passes.h"
#include "algorithms/kmedoids/sampling.h"
#include "core/subtask_context.h"
#include "metrics/chunk.h"

namespace exemplars::kmedoids {
namespace {

constexpr Index kShortlist = RefinePass::kShortlist;
// Where a metric has no centre that sums can give, this many of a cluster's rows are its targets
// instead.
constexpr Index kSampledTargets = 4 * kGroupSize - kShortlist;
// Passes end once one lowers the loss by less than this share.
constexpr double kTolerance = 1e-3;
constexpr int kMaxPasses = 12;

bool hasCentroid(const MetricTransform& transform) {
  return transform.metric->supportsInnerProducts || transform.metric->isOnUnitSphere();
}

void setTargetsToCentroids(RefinePass& pass, const RefinePass::Result& sums) {
  const MetricTransform& transform = pass.partition.transform;
  // Weiszfeld's step falls short by a factor (d − 1) / d in a round cluster.
  const Index dimensions =
      transform.metric->mapping == PointMapping::kSphere ? 2 : transform.dimensions;
  const double stride = transform.metric->isSquared ? 1 : 1 + 1.0 / dimensions;
  for (Index slot = 0; slot < pass.partition.medoids.rows(); ++slot) {
    const auto medoid = pass.partition.medoids.row(slot);
    auto target = pass.panels.row(slot * kGroupSize + kShortlist);
    target = medoid + stride * (sums.centroidSums.row(slot) / sums.centroidWeights[slot] - medoid);
    if (transform.metric->isOnUnitSphere()) {
      target /= target.norm();
    }
    if (!target.allFinite()) target = medoid;
  }
}

void setTargetsToSample(Context& context, RefinePass& pass, const Sample& sample,
                        const Sample& medoids, Random& random) {
  const Index k = pass.partition.medoids.rows();
  std::vector<std::int32_t> labels(sample.values.rows());
  computeLabels(context, MemoryDataset(sample.points()), pass.partition.transform, medoids.points(),
                {labels.data()});
  std::vector<Items> clusters(k);
  for (Index row = 0; row < std::ssize(labels); ++row) clusters[labels[row]].push_back(row);
  for (Index slot = 0; slot < k; ++slot) {
    context.throwIfCancelled();
    std::vector<double> weights;
    for (const Index row : clusters[slot]) weights.push_back(sample.weights[row]);
    Index target = slot * (kShortlist + kSampledTargets) + kShortlist;
    drawSystematic(weights, kSampledTargets, random, [&](Index position, double) {
      pass.panels.row(target++) =
          toPoints(pass.partition.transform, sample.points().slice(clusters[slot][position], 1));
    });
  }
}

// Moves each medoid to the best of its shortlist, and returns how much the loss fell at least.
double applyBestCandidates(const RefinePass::Result& result, const Items& shortlists,
                           double minGain, const Constraints& constraints, Items& medoids) {
  std::unordered_set<Index> taken(medoids.begin(), medoids.end());
  double gain = 0;
  for (Index slot = 0; slot < std::ssize(medoids); ++slot) {
    if (!constraints.canRemove(medoids[slot])) continue;
    Index best;
    const double lossChange = result.lossChanges.row(slot).minCoeff(&best);
    if (!(lossChange < -minGain) || !taken.insert(shortlists[slot * kShortlist + best]).second)
      continue;
    medoids[slot] = shortlists[slot * kShortlist + best];
    gain -= lossChange;
  }
  return gain;
}

class Refiner {
 public:
  Refiner(const CoresetTask& task, Coreset& coreset, Precision precision)
      : task_(task), coreset_(coreset), precision_(precision) {}

  // Takes one pass, which finds the first shortlists.
  void start(Items medoids) {
    const MetricTransform& transform = task_.transform;
    medoids_ = std::move(medoids);
    const Index k = std::ssize(medoids_);
    const Index width = kShortlist + (hasCentroid(transform) ? 1 : kSampledTargets);
    pass_ = {{transform, precision_, gatherPoints(medoids_)},
             Matrix<double>(k * width, transform.dimensions),
             task_.settings.candidates};
    shortlists_.resize(k * kShortlist);
    for (Index i = 0; i < k * width; ++i)
      pass_.panels.row(i) = pass_.partition.medoids.row(i / width);
    for (Index i = 0; i < k * kShortlist; ++i) shortlists_[i] = medoids_[i / kShortlist];
    if (hasCentroid(transform)) setTargetsToCentroids(pass_, runOnCoreset());
    runPass();
  }

  // Moves the medoids within their shortlists, and finds new shortlists. Returns whether the loss
  // fell by more than the tolerance.
  bool runPass() {
    const bool isCentred = hasCentroid(task_.transform);
    if (!isCentred) {
      setTargetsToSample(task_.context, pass_, coreset_.sample,
                         task_.data.gather(task_.context, medoids_), task_.random);
    }
    const RefinePass::Result result = task_.data.run(task_.context, pass_);
    // A pass does not count relabelled rows, so a refit charges for a whole cluster of them.
    const Settings& settings = task_.settings;
    const double minGain =
        settings.isRefit ? settings.tuning.relabelCost * result.loss / task_.k : 0;
    const double gain =
        applyBestCandidates(result, shortlists_, minGain, settings.constraints, medoids_);
    settings.saveCheckpoint(medoids_);

    if (isCentred) setTargetsToCentroids(pass_, result);
    pass_.partition.medoids = gatherPoints(medoids_);
    for (Index i = 0; i < std::ssize(shortlists_); ++i) {
      shortlists_[i] =
          result.shortlists[i].row < 0 ? medoids_[i / kShortlist] : result.shortlists[i].row;
    }
    const Matrix<double> points = gatherPoints(shortlists_);
    const Index k = std::ssize(medoids_), width = pass_.panels.rows() / k;
    for (Index slot = 0; slot < k; ++slot) {
      pass_.panels.middleRows(slot * width, kShortlist) =
          points.middleRows(slot * kShortlist, kShortlist);
    }
    return gain > kTolerance * result.loss;
  }

  // The mean change of the coreset's loss if every medoid moved within its shortlist, as a share.
  double estimateSpread() const {
    const RefinePass::Result result = runOnCoreset();
    return result.lossChanges.cwiseAbs().sum() / kShortlist / result.loss;
  }

  // The best medoids for the coreset among the present ones and their shortlists.
  Items swapAmongShortlists() const {
    SubtaskContext subtask(task_.context);
    const PointFit fit = fitCoreset(task_, subtask, coreset_, shortlists_, medoids_);
    return selectItems(coreset_.rows, fit.medoids);
  }

  const Items& medoids() const { return medoids_; }

 private:
  Matrix<double> gatherPoints(const Items& rows) const {
    return toPoints(task_.transform, task_.data.gather(task_.context, rows).points());
  }

  RefinePass::Result runOnCoreset() const {
    return MemoryDataset(coreset_.sample.points()).run(task_.context, pass_);
  }

  const CoresetTask& task_;
  Coreset& coreset_;
  Precision precision_;
  Items medoids_, shortlists_;
  RefinePass pass_{};
};

}  // namespace

Fit refine(const CoresetTask& task, Coreset& coreset, Precision precision, Items medoids) {
  SubtaskContext context(task.context, 0.5, 0.5);
  context.reportProgress("refining", 0);
  Refiner refiner(task, coreset, precision);
  refiner.start(std::move(medoids));
  const bool isCoarse = task.k > 1 && !task.settings.isRefit &&
                        refiner.estimateSpread() > task.settings.tuning.minSpreadToSwap;
  if (isCoarse) refiner.start(refiner.swapAmongShortlists());

  bool converged = false;
  int round = isCoarse ? 2 : 1;
  for (; round < kMaxPasses && !converged; ++round) {
    context.reportProgress("refining", round / (round + 2.0));
    // Fine shortlists need the centres of all rows, so they are first evaluated in the third pass.
    converged = !refiner.runPass() && round >= 2;
  }
  Fit fit{refiner.medoids(), describeSearch("coreset", round, converged)};
  std::ranges::sort(fit.medoids);
  return fit;
}

}  // namespace exemplars::kmedoids
