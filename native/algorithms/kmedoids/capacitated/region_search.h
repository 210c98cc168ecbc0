// The capacitated search on a problem of any size. It holds the costs of one region at a time: some
// clusters' clients, and a pool of the candidates near their sites (Taillard and Voss, 2002).
#pragma once

#include "algorithms/kmedoids/capacitated/site_search.h"

namespace exemplars::kmedoids::capacitated {

class RegionSearch {
 public:
  // `sites` are items that can hold the demand. It borrows the other arguments.
  RegionSearch(Context& context, const Model& model, Items sites, const CapacityTuning& tuning,
               Random& random);

  // The sites are items, and the slots follow the model's clients. It is valid after an exception.
  Allocation getAllocation() const;

  // A quick allocation in that form, which may be overloaded: in descending order of demand, each
  // client takes the cheapest site with room. It does not affect the search.
  Allocation createGreedyAllocation() const;
  // Gives the clients their first slots.
  void assignClients();
  // Adopts an allocation in the form of getAllocation().
  void setAllocation(const Allocation& allocation);
  // Returns the number of searches of the whole problem and sweeps of regions.
  Index run();

 private:
  struct Region {
    Items slots, clients;  // The clients are positions in the model's list, in ascending order.
    Items pool;            // The slots' sites, and then other candidates.
  };

  Index getPoolSize(Index clientCount, Index slotCount) const;
  void locateCandidates();
  std::vector<Items> partitionSlots();
  std::vector<Region> createRegions(const std::vector<Items>& parts);
  Region createWholeRegion() const;
  Instance createInstance(const Region& region) const;
  Allocation getLocalAllocation(const Region& region, const Instance& instance) const;
  void storeAllocation(const Region& region, const Instance& instance, const Allocation& local);
  void searchWhole();
  void sweepRegions();

  Context& context_;
  const Model& model_;
  const CapacityTuning& tuning_;
  Random& random_;
  Index k_;
  Items sites_;
  std::vector<std::int32_t> slots_;
  std::vector<double> prices_;     // For each slot.
  std::vector<double> costs_;      // Each client's, at its slot.
  std::vector<Items> candidates_;  // For each slot, the closed ones nearest it, nearest first.
  Matrix<double> siteDistances_;   // Slot × slot.
};

}  // namespace exemplars::kmedoids::capacitated
