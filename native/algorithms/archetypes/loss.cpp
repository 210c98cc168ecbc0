#include "algorithms/archetypes/loss.h"

namespace exemplars::archetypes {
namespace {

// Rows in a task: enough to amortize clearing and merging its sums.
constexpr Index kCurvatureTaskRows = 1200;

}  // namespace

QuadraticModel Loss::project(Context& context, const Matrix<double>& archetypes, Index rowCount) {
  return evaluateHull(context, *set_, Hull(context, archetypes, set_->columns),
                      {lastRss_, set_->tuning->minBatchRss, rowCount}, mixtures_);
}

QuadraticModel Loss::evaluate(Context& context, const Matrix<double>& archetypes) {
  QuadraticModel quadratic = project(context, archetypes, set_->lossRows);
  lastRss_ = quadratic.rss;
  if (correction_.size() > 0) {
    quadratic.negativeGradient += correction_;
    quadratic.rss += offset_ - 2 * correction_.cwiseProduct(archetypes - correctionOrigin_).sum();
  }
  return quadratic;
}

// Systematic sampling by leverage, which keeps every row that dominates an archetype's curvature.
std::vector<Loss::WeightedRow> Loss::sampleByLeverage(Index k, double rowsPerArchetype) const {
  const auto sumOverSupport = [&](Index row, const auto& visit) {
    for (Index t = 0; t < mixtures_.supports(row, 0); ++t) {
      const double share = mixtures_.shares(row, t);
      visit(mixtures_.supports(row, t + 1), set_->weights[row] * share * share);
    }
  };
  Array<double> diagonal = Array<double>::Zero(k);
  for (Index row = 0; row < set_->lossRows; ++row)
    sumOverSupport(row, [&](Vertex j, double term) { diagonal[j] += term; });
  const Array<double> scale = rowsPerArchetype / diagonal;
  std::vector<WeightedRow> sample;
  double remainder = 0;
  for (Index row = 0; row < set_->lossRows; ++row) {
    double leverage = 0;
    sumOverSupport(row, [&](Vertex j, double term) { leverage += term * scale[j]; });
    const double probability = std::min(1.0, leverage);
    if ((remainder += probability) < 1 || !(probability > 0)) continue;
    remainder -= 1;
    sample.push_back({row, set_->weights[row] / probability});
  }
  return sample;
}

Curvature Loss::computeCurvature(Context& context, const Matrix<double>& archetypes) const {
  const auto sample = sampleByLeverage(archetypes.rows(), set_->tuning->curvatureRowFactor);
  const Index size = sample.size(), taskCount = 1 + size / kCurvatureTaskRows;
  Curvature curvature = context.parallelReduce(taskCount, [&](Index task, int) {
    Curvature sums(archetypes, set_->columns);
    for (Index i = task * size / taskCount; i < (task + 1) * size / taskCount; ++i) {
      context.throwIfCancelled();
      const auto [row, weight] = sample[i];
      sums.add({&mixtures_.supports(row, 1), mixtures_.supports(row, 0)}, &mixtures_.shares(row, 0),
               weight);
    }
    return sums;
  });
  curvature.unpackBlocks();
  return curvature;
}

void Loss::calibrate(Context& context, const Matrix<double>& archetypes,
                     const QuadraticModel& exact) {
  correction_.resize(0, 0);
  const QuadraticModel estimate = evaluate(context, archetypes);
  correction_ = exact.negativeGradient - estimate.negativeGradient;
  correctionOrigin_ = archetypes;
  offset_ = exact.rss - estimate.rss;
}

Array<double> Loss::computeSquaredDistances(Context& context, const Matrix<double>& archetypes) {
  project(context, archetypes, set_->size());
  return mixtures_.squaredDistances;
}

Array<double> Loss::estimateRemovalLosses(Context& context,
                                          const Matrix<double>& archetypes) const {
  const Hull hull(context, archetypes, set_->columns);
  Projector projector(context, hull, lastRss_, 1);
  Array<double> losses = Array<double>::Zero(hull.size());
  for (const auto [row, weight] : sampleByLeverage(hull.size(), set_->tuning->removalRowFactor)) {
    projector.loadTile(&set_->rows(row, 0), 1);
    const std::span<const Vertex> support(&mixtures_.supports(row, 1), mixtures_.supports(row, 0));
    Vertex others[Mixtures::kMaxSize];
    for (const Vertex excluded : support) {
      context.throwIfCancelled();
      const Vertex* end = std::ranges::remove_copy(support, others, excluded).out;
      const double distance = projector.projectWithout(excluded, 0, {others, end});
      losses[excluded] += weight * (distance - mixtures_.squaredDistances[row]);
    }
  }
  return losses;
}

}  // namespace exemplars::archetypes
