// The costs of a p-median problem, as the bound reads them: by site, and only the low ones.
#pragma once

#include <span>

#include "spaces/tiles.h"

namespace exemplars::kmedoids {

using tiles::Items;

// Some of one site's clients, and what it costs to serve each from that site.
struct Neighbours {
  std::vector<std::int32_t> clients;
  std::vector<double> costs;

  Index size() const { return std::ssize(clients); }

  void add(Index client, double cost) {
    clients.push_back(static_cast<std::int32_t>(client));
    costs.push_back(cost);
  }
};

// A cost is weight × distance, and is not negative.
class CostSource {
 public:
  virtual ~CostSource() = default;

  // Adds to out[i] every client j whose cost from sites[i] is below caps[j]. Thread-safe.
  virtual void findNeighbours(Context& context, std::span<const Index> sites,
                              std::span<const double> caps, std::span<Neighbours> out) const = 0;

  // No site costs the client more than this.
  virtual double getMaxCost(Index client) const = 0;

  Index clientCount() const { return clientCount_; }
  Index siteCount() const { return siteCount_; }
  // The number of sites that findNeighbours() handles most efficiently.
  Index batchSize() const { return batchSize_; }

 protected:
  CostSource(Index clientCount, Index siteCount, Index batchSize)
      : clientCount_(clientCount), siteCount_(siteCount), batchSize_(batchSize) {}

 private:
  Index clientCount_, siteCount_, batchSize_;
};

}  // namespace exemplars::kmedoids
