#include "algorithms/kmedoids/location/feasibility.h"

#include "algorithms/kmedoids/capacitated/branching.h"
#include "algorithms/kmedoids/capacitated/relaxation.h"
#include "algorithms/kmedoids/location/infeasible.h"
#include "core/subtask_context.h"

namespace exemplars::kmedoids {

using capacitated::Instance;
using capacitated::Model;

void validateClients(const Model& model, const std::vector<double>& maxCapacities) {
  double largest = 0;
  for (const Index site : model.candidates) largest = std::max(largest, model.capacities[site]);
  for (const Index client : model.clients) {
    const double capacity = maxCapacities.empty() ? largest : maxCapacities[client];
    if (capacity < 0) throw Infeasible{"unreachable", 0, client};
    if (capacity < model.demands[client])
      throw Infeasible{"demand", 0, client, model.demands[client], capacity};
  }
}

void raiseTotalCapacity(const Model& model, tiles::Items& sites) {
  const auto getCapacity = [&](Index site) { return model.capacities[site]; };
  const auto sumCapacities = [&] {
    return std::transform_reduce(sites.begin(), sites.end(), 0.0, std::plus{}, getCapacity);
  };
  if (sumCapacities() >= model.totalDemand) return;
  std::vector<bool> isOpen(model.space.size());
  for (const Index site : sites) isOpen[site] = true;
  tiles::Items slots = tiles::createIndexRange(std::ssize(sites)), closed = model.candidates;
  std::erase_if(slots,
                [&](Index slot) { return std::ranges::binary_search(model.fixed, sites[slot]); });
  std::erase_if(closed, [&](Index site) { return isOpen[site]; });
  std::ranges::stable_sort(slots, {}, [&](Index slot) { return getCapacity(sites[slot]); });
  std::ranges::stable_sort(closed, std::greater{}, getCapacity);
  for (std::size_t i = 0; i < std::min(slots.size(), closed.size()); ++i) {
    if (getCapacity(closed[i]) <= getCapacity(sites[slots[i]])) break;
    sites[slots[i]] = closed[i];
    if (sumCapacities() >= model.totalDemand) return;
  }
  throw Infeasible{"total", std::ssize(sites), -1, model.totalDemand, sumCapacities()};
}

Instance createFullInstance(Context& context, const Model& model) {
  return model.createInstance(context, model.clients, model.candidates);
}

FeasibilityResult searchFeasible(Context& parent, const Model& model, const tiles::Items& sites,
                                 const capacitated::CapacityTuning& tuning, Random random) {
  const double pairCount = 1.0 * model.clients.size() * model.candidates.size();
  if (pairCount > tuning.maxFeasibilityCosts) return {};
  SubtaskContext context(parent);
  context.reserveMemory(capacitated::KnapsackRelaxation::kBytesPerPair * pairCount,
                        "the search for a feasible solution");
  // The loss becomes the number of unserved clients, so any bound above 0 is a proof.
  Instance instance = createFullInstance(context, model);
  for (double& cost : std::span(instance.costs.data(), instance.costs.size()))
    cost = cost < instance.penalty ? 0 : 1;
  instance.penalty = 1;
  const tiles::Items start = capacitated::findSortedPositions(model.candidates, sites);
  capacitated::SiteSearch search(context, instance, {start}, tuning, random);
  search.assignClients(start);
  search.run(tuning.failuresPerSlot * std::ssize(sites), tuning.maxWholeWork);
  const double bound =
      branchAndBound(context, instance, search, 0, tuning.maxFeasibilityWork).lowerBound;
  const capacitated::Allocation& best = search.best();
  if (best.overload > 0 || best.loss > 0) return {.isProvenInfeasible = bound > 0};
  return {capacitated::Allocation{tiles::selectItems(model.candidates, best.sites), best.slots}};
}

}  // namespace exemplars::kmedoids
