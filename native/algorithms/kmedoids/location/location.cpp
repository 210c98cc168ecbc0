#include "algorithms/kmedoids/location/location.h"

#include "algorithms/kmedoids/location/capacitated_fit.h"
#include "algorithms/kmedoids/location/feasibility.h"
#include "algorithms/kmedoids/location/infeasible.h"
#include "algorithms/kmedoids/location/reachability.h"
#include "core/deadline.h"
#include "core/error.h"
#include "core/subtask_context.h"
#include "spaces/point_space.h"

namespace exemplars::kmedoids {
namespace {

using capacitated::Model;

// createPlacement() takes up to this many times as long as one distance row for each medoid.
constexpr double kPlacementTimeFactor = 3;

double estimatePlacementSeconds(Context& context, const Model& model, Index k) {
  std::vector<double> row(model.space.size());
  const double start = getMonotonicSeconds();
  model.space.computeRow(context, model.candidates[0], row.data());
  return kPlacementTimeFactor * k * (getMonotonicSeconds() - start);
}

// The search that pays a penalty for each unserved client nearly always serves them all. A bound is
// asked for only then, since it would otherwise have to prove how few can be left unserved.
Placement fitWithUnreachablePairs(Context& context, const Model& model, const Request& request,
                                  const capacitated::CapacityTuning& tuning, Clusterer clusterer) {
  SubtaskContext subtask(context, 0, request.maxGap ? 0.5 : 1);
  const double deadline = request.deadline - estimatePlacementSeconds(context, model, request.minK);
  Request first = request;
  first.deadline = deadline;
  first.maxGap.reset();
  Placement best = createPlacement(context, model, clusterer(subtask, first).fit);
  if (best.score.loss == kInfinity && std::exchange(first.deadline, kInfinity) < kInfinity)
    best = createPlacement(context, model, clusterer(subtask, first).fit);
  const Items numbered = best.fit.medoids;
  const auto renumber = [&](Fit fit) {
    fit.medoids = orderMedoids(context, model.space, request, numbered, fit.medoids);
    return createPlacement(context, model, std::move(fit));
  };
  const Index client = best.findUnservedClient(model);
  if (client < 0 && !request.maxGap) return best;
  if (client >= 0) {
    const auto [cover, isProvenInfeasible] =
        searchFeasible(context, model, numbered, tuning, Random(request.seed));
    if (!cover) throw Infeasible{"unserved", request.minK, client, 0, 0, isProvenInfeasible};
    best = renumber({cover->sites, best.fit.diagnostics});
  }
  Request second = request;
  second.deadline = deadline;
  second.init = best.fit.medoids;
  second.initLabels.clear();
  second.settings.isRefit = false;
  second.restarts = 1;
  subtask.moveTo(0.5, 0.5);
  const Clustering result = clusterer(subtask, second);
  if (Placement next = renumber(result.fit); next.score.loss <= best.score.loss)
    best = std::move(next);
  best.fit.diagnostics = result.fit.diagnostics;
  best.lowerBound = result.lowerBound;
  return best;
}

// Fits each k alone, and keeps the feasible one with the highest silhouette.
Clustering selectFeasibleFit(Context& context, const Model& model, const Request& request,
                             const LocationOptions& options, Clusterer clusterer, Labels out) {
  const auto fitOne = options.capacities.empty() ? fitWithUnreachablePairs : fitWithCapacities;
  const double kCount = request.maxK - request.minK + 1.0;
  Clustering result{};
  std::optional<Placement> selected;
  for (Index k = request.minK; k <= request.maxK; ++k) {
    if (selected && getMonotonicSeconds() >= request.deadline) {
      selected->fit.diagnostics.terminationReason = TerminationReason::kTimeLimit;
      break;
    }
    SubtaskContext subtask(context, (k - request.minK) / kCount, 1 / kCount);
    Request single = request;
    single.minK = single.maxK = k;
    single.needsSilhouette = false;
    single.deadline = getPartialDeadline(request.deadline, 1.0 / (request.maxK - k + 1));
    result.losses.push_back(kInfinity);
    result.silhouettes.push_back(0);
    try {
      Placement placement = fitOne(subtask, model, single, options.tuning, clusterer);
      if (placement.findUnservedClient(model) >= 0) throw createInputChangedError();
      result.losses.back() = placement.score.loss;
      result.silhouettes.back() = placement.score.silhouette();
      if (!selected || result.silhouettes.back() > selected->score.silhouette() + kTieTolerance)
        selected = std::move(placement);
    } catch (const Infeasible&) {
      if (k == request.maxK && !selected) throw;
    }
  }
  std::ranges::copy(selected->labels, out.labels);
  std::ranges::copy(selected->distances, out.distances);
  if (selected->lowerBound)
    result.lowerBound = std::min(*selected->lowerBound, selected->score.loss);
  if (!options.capacities.empty()) {
    result.loads.resize(selected->fit.medoids.size());
    for (const Index item : model.clients)
      result.loads[selected->labels[item]] += model.demands[item];
  }
  result.fit = std::move(selected->fit);
  result.score = std::move(selected->score);
  return result;
}

Model createModel(const Space& space, const Request& request, const LocationOptions& options) {
  const std::span capacities =
      options.capacities.empty() ? std::span(&kInfinity, 1) : options.capacities;
  return {space, request.settings.candidates, request.settings.constraints.fixed(), options.demands,
          capacities};
}

}  // namespace

Clustering locate(Context& context, const Space& space, const Request& request,
                  const LocationOptions& options, Labels labels) {
  Model model = createModel(space, request, options);
  Reachability reachability;
  std::optional<PenalizedSpace> penalized;
  if (options.hasUnreachablePairs) {
    reachability = scanReachability(context, model);
    model.penalty = computePenalty(model, reachability);
    penalized.emplace(model);
  }
  validateClients(model, reachability.maxCapacities);
  const auto clusterer = [&](Context& subtask, const Request& single) {
    return cluster(subtask, penalized ? *penalized : space, single, {});
  };
  return selectFeasibleFit(context, model, request, options, clusterer, labels);
}

Clustering locate(Context& context, const Points& rows, Metric metric, const Request& request,
                  const LocationOptions& options, Labels labels) {
  const MemoryDataset data(rows);
  const MetricTransform transform = MetricTransform::fit(context, data, metric);
  const PointSpace space(context, transform, rows);
  const Model model = createModel(space, request, options);
  validateClients(model, {});
  const auto clusterer = [&](Context& subtask, const Request& single) {
    return cluster(subtask, data, metric, single, {});
  };
  Clustering result = selectFeasibleFit(context, model, request, options, clusterer, labels);
  result.rows = data.gather(context, result.fit.medoids).values;
  return result;
}

}  // namespace exemplars::kmedoids
