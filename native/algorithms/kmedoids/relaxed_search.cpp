#include "algorithms/kmedoids/relaxed_search.h"

#include "algorithms/kmedoids/bound/bound.h"
#include "core/subtask_context.h"

namespace exemplars::kmedoids {
namespace {

constexpr double kNegligibleGap = 5e-5;

class LinkCosts final : public CostSource {
 public:
  explicit LinkCosts(const CostMatrix& costs)
      : CostSource(costs.clients(), costs.candidates(), kGroupSize), costs_(costs) {}

  void findNeighbours(Context& context, std::span<const Index> sites, std::span<const double> caps,
                      std::span<Neighbours> out) const override {
    context.throwIfCancelled();
    for (std::size_t i = 0; i < sites.size(); ++i) {
      for (Index shard = 0; shard < costs_.shardCount(); ++shard) {
        for (const Link& link : costs_.getGroupLinks(shard, sites[i] / kGroupSize)) {
          const Cost cost = (*link.costs)[sites[i] % kGroupSize];
          if (cost < caps[link.other]) out[i].add(link.other, cost);
        }
      }
    }
  }

  double getMaxCost(Index client) const override { return costs_.cap(client); }

 private:
  const CostMatrix& costs_;
};

}  // namespace

double searchWithRelaxation(Context& context, const CostMatrix& costs,
                            const Solution::Medoids& fixed, double maxWork, const Tuning& tuning,
                            Solution::Medoids& medoids) {
  const BoundRequest request{.sites = {medoids.begin(), medoids.end()},
                             .fixedSites = {fixed.begin(), fixed.end()},
                             .maxGap = kNegligibleGap,
                             .maxWork = maxWork,
                             .maxBranchingWork = 0};
  SubtaskContext silent(context);
  const BoundResult result = searchWithBound(silent, LinkCosts(costs), request, tuning);
  medoids.assign(result.sites.begin(), result.sites.end());
  return result.loss > 0 ? 1 - result.lowerBound / result.loss : 0;
}

}  // namespace exemplars::kmedoids
