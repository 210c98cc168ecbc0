#include "algorithms/kmedoids/location/placement.h"

namespace exemplars::kmedoids {
namespace {

using capacitated::Model;

// Rows that are computed side by side.
constexpr Index kRowsPerBatch = 8;

// Calls visit(label, item, distance) by ascending label, in the caller's units.
template <class Visit>
void visitDistances(Context& context, const Space& space, const Items& medoids,
                    const Visit& visit) {
  const auto k = static_cast<std::int32_t>(medoids.size());
  Matrix<double> rows(std::min<Index>(kRowsPerBatch, k), space.size());
  for (std::int32_t label = 0; label < k; ++label) {
    context.throwIfCancelled();
    if (label % kRowsPerBatch == 0) {
      context.parallelFor(std::min<Index>(kRowsPerBatch, k - label), [&](Index i, int) {
        space.computeRow(context, medoids[label + i], &rows(i, 0));
      });
    }
    for (Index item = 0; item < space.size(); ++item)
      visit(label, item, space.unscale(rows(label % kRowsPerBatch, item)));
  }
}

// The loss does not say where a client of weight 0 goes, so it moves to any nearer site with room.
void moveWeightlessClients(Context& context, const Model& model, Placement& placement) {
  const auto isWeightless = [&](Index item) { return model.weights[item] == 0; };
  if (std::ranges::none_of(model.clients, isWeightless)) return;
  std::vector<double> rooms;
  for (const Index medoid : placement.fit.medoids) rooms.push_back(model.capacities[medoid]);
  for (const Index item : model.clients) rooms[placement.labels[item]] -= model.demands[item];
  visitDistances(context, model.space, placement.fit.medoids,
                 [&](std::int32_t label, Index item, double distance) {
                   const double demand = model.demands[item];
                   if (!isWeightless(item) || !(distance < placement.distances[item]) ||
                       demand == 0 || demand > rooms[label])
                     return;
                   rooms[std::exchange(placement.labels[item], label)] += demand;
                   rooms[label] -= demand;
                   placement.distances[item] = distance;
                 });
}

// `rivals` has each item's distance from the nearest medoid other than its own.
Score computeScore(const Model& model, const Placement& placement,
                   const std::vector<double>& rivals) {
  const Index k = std::ssize(placement.fit.medoids);
  Score score{0, 0, Array<double>::Zero(k), Array<double>::Zero(k),
              ClusterStatistics::createEmpty(k)};
  for (const Index item : model.clients) {
    const double weight = model.weights[item], distance = placement.distances[item];
    if (weight == 0) continue;
    score.loss += weight * distance;
    if (distance == kInfinity) continue;
    const double rival = rivals[item];
    if (k > 1 && distance != rival)
      score.separation += weight * (distance < rival ? 1 - distance / rival : rival / distance - 1);
    const Index label = placement.labels[item];
    score.sizes[label] += weight;
    ++score.counts[label];
    score.clusters.add(label, item, weight, distance);
  }
  return score;
}

}  // namespace

Index Placement::findUnservedClient(const Model& model) const {
  const auto client =
      std::ranges::find(model.clients, kInfinity, [&](Index item) { return distances[item]; });
  return client == model.clients.end() ? -1 : *client;
}

Placement createPlacement(Context& context, const Model& model, Fit fit,
                          const capacitated::Allocation& allocation) {
  const Index size = model.space.size();
  Placement result{std::move(fit),
                   {},
                   std::vector<std::int32_t>(size, -1),
                   std::vector<double>(size, kInfinity)};
  const Items& medoids = result.fit.medoids;
  Items assignedSites(size, -1);
  for (std::size_t client = 0; client < allocation.slots.size(); ++client)
    assignedSites[model.clients[client]] = allocation.sites[allocation.slots[client]];
  std::vector<double> rivals(size, kInfinity);
  visitDistances(context, model.space, medoids,
                 [&](std::int32_t label, Index item, double distance) {
                   const Index site = assignedSites[item];
                   if (site < 0 ? distance < result.distances[item] : site == medoids[label]) {
                     result.labels[item] = label;
                     std::swap(distance, result.distances[item]);
                   }
                   rivals[item] = std::min(rivals[item], distance);
                 });
  if (!allocation.sites.empty()) moveWeightlessClients(context, model, result);
  result.score = computeScore(model, result, rivals);
  return result;
}

}  // namespace exemplars::kmedoids
