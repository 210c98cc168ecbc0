// A table of costs between sites and clients, as one space: the clients, and then the sites, whose
// weight is 0. Only a site's distance to a client is a cost. Searches also need to know which items
// are near each other, so a client's row is that of its cheapest site, and a site's column is that
// of its cheapest client. An unreachable pair is at kInfinity.
#pragma once

#include <memory>

#include "core/points.h"
#include "spaces/space.h"

namespace exemplars {

// The reachable pairs, by site.
struct CostTable {
  struct SiteCosts {
    std::vector<std::int32_t> clients;  // Ascending.
    std::vector<double> costs;
  };

  // The long form, which TypeScript has validated and no caller can change.
  struct Pairs {
    Index clientCount, siteCount;
    std::span<const std::int32_t> clients, sites;
    std::span<const double> costs;
  };

  // `matrix` has a row for each client and a column for each site.
  CostTable(Context& context, const Points& matrix);
  // A repeated pair keeps its lowest cost.
  CostTable(Context& context, const Pairs& pairs);

  double getCost(Index site, Index client) const;

  Index clientCount;
  std::vector<SiteCosts> sites;
};

class CostSpace final : public Space {
 public:
  // `weights` has one entry for each client and site, and outlives this.
  CostSpace(Context& context, CostTable table, const double* weights);

  // Whether every site reaches every client.
  bool isComplete() const;

  double computeRow(Context& context, Index from, double* out) const override;
  double computeColumn(Context& context, Index to, double* out) const override;

 private:
  CostTable table_;
  std::vector<std::int32_t> siteOf_, clientOf_;  // For each item, the one that represents it.
};

}  // namespace exemplars
