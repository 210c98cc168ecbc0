#include "algorithms/kmedoids/location/reachability.h"

#include <atomic>
#include <cmath>

namespace exemplars::kmedoids {
namespace {

// Leaves room for sums of penalties.
constexpr double kMaxPenalty = 0x1p990;

// A power of two keeps whole costs whole.
double roundUpPenalty(double penalty) {
  return penalty < kMaxPenalty ? std::ldexp(2.0, std::ilogb(penalty)) : kMaxPenalty;
}

}  // namespace

bool hasUnreachablePairs(Context& context, const Space& space) {
  std::vector<std::vector<double>> rows(context.threads());
  std::atomic<bool> result = false;
  context.parallelFor(space.size(), [&](Index item, int thread) {
    rows[thread].resize(space.size());
    if (!(space.computeRow(context, item, rows[thread].data()) < kInfinity)) result = true;
  });
  return result;
}

Reachability scanReachability(Context& context, const capacitated::Model& model) {
  const Index size = model.space.size();
  const std::vector<double> none(size, -1);
  std::vector<Reachability> parts(context.threads());
  context.parallelFor(std::ssize(model.candidates), [&](Index position, int thread) {
    Reachability& part = parts[thread];
    if (part.maxDistances.empty()) part = {none, none};
    const Index site = model.candidates[position];
    std::vector<double> row(size);
    model.space.computeRow(context, site, row.data());
    for (Index item = 0; item < size; ++item) {
      if (!(row[item] < kInfinity)) continue;
      part.maxDistances[item] = std::max(part.maxDistances[item], row[item]);
      part.maxCapacities[item] = std::max(part.maxCapacities[item], model.capacities[site]);
    }
  });
  Reachability result{none, none};
  for (const Reachability& part : parts) {
    for (std::size_t item = 0; item < part.maxDistances.size(); ++item) {
      result.maxDistances[item] = std::max(result.maxDistances[item], part.maxDistances[item]);
      result.maxCapacities[item] = std::max(result.maxCapacities[item], part.maxCapacities[item]);
    }
  }
  return result;
}

double computePenalty(const capacitated::Model& model, const Reachability& reachability) {
  double maxLoss = 0;
  for (const Index item : model.clients)
    maxLoss += model.weights[item] * reachability.maxDistances[item];
  return maxLoss > 0 ? roundUpPenalty(2 * maxLoss) : 1;
}

PenalizedSpace::PenalizedSpace(const capacitated::Model& model)
    : Space(model.space.traits()), space_(model.space) {
  const double meanWeight = traits().totalWeight / std::ssize(model.clients);
  for (const double weight : model.weights)
    penalties_.push_back(roundUpPenalty(model.penalty / (weight > 0 ? weight : meanWeight)));
}

double PenalizedSpace::computeRow(Context& context, Index from, double* out) const {
  space_.computeRow(context, from, out);
  for (Index to = 0; to < size(); ++to) out[to] = replaceInfinity(out[to], to);
  return computeWeightedMean(out);
}

double PenalizedSpace::computeColumn(Context& context, Index to, double* out) const {
  space_.computeColumn(context, to, out);
  for (Index from = 0; from < size(); ++from) out[from] = replaceInfinity(out[from], to);
  return computeWeightedMean(out);
}

void PenalizedSpace::computePartialRow(Context& context, Index from, std::span<const Index> targets,
                                       double* out) const {
  space_.computePartialRow(context, from, targets, out);
  for (std::size_t i = 0; i < targets.size(); ++i) out[i] = replaceInfinity(out[i], targets[i]);
}

}  // namespace exemplars::kmedoids
