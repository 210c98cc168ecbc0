// The cheapest assignment to given sites if a client may be split: a transportation problem. Each
// site has a price for a unit of demand, and each client is at the sites where cost plus price is
// least. Successive shortest paths between the sites move the excess, and raise the prices.
#pragma once

#include "algorithms/kmedoids/capacitated/instance.h"

namespace exemplars::kmedoids::capacitated {

class Transportation {
 public:
  struct Flow {
    std::int32_t client;
    double amount;  // Of its demand.
  };

  Transportation(Context& context, const Instance& instance, Index k);

  // Returns the loss. The sites can hold the demand. `prices` has an entry for each slot, and is
  // updated; any will do, and those of similar sites save time.
  // Each site leaves `reserve` of its capacity unused, as far as that takes half of their slack.
  double solve(const Items& sites, std::vector<double>& prices, double reserve = 0);

  // The rest describes the last solution.
  const Items& sites() const { return sites_; }
  const double* getSlotCosts(Index client) const { return costs_.data() + client * k_; }
  // For each client, the slot that has the largest part of it.
  const std::vector<std::int32_t>& slots() const { return slots_; }

  double work = 0;

 private:
  void loadSites(const Items& sites, double reserve);
  void estimatePrices(std::vector<double>& prices);
  void assignSlack(const std::vector<double>& prices);
  void assignByPrices(const std::vector<double>& prices);
  bool hasRoom(Index slot) const { return excesses_[slot] < -tolerance_ / k_; }
  void addFlow(Index slot, Flow flow);
  void removeFlow(Index slot, Flow flow);
  std::vector<Flow>::iterator findFlow(Index slot, std::int32_t client);
  void offerArcs(Index slot, std::int32_t client);
  double getArcCost(Index from, Index to, std::int32_t client) const {
    return (costs_(client, to) - costs_(client, from)) * inverseDemands_[client];
  }
  void refreshArc(Index from, Index to);
  void relaxArcs(Index from, const std::vector<double>& prices);
  Index findNearest(const std::vector<double>& prices) const;
  Index settleNearest(const std::vector<double>& prices);
  bool augment(Index source, std::vector<double>& prices);
  double collectSolution();

  Context& context_;
  const Instance& instance_;
  Index k_;
  // An extra client of cost 0 takes the unused capacity, so that every site ends exactly full.
  std::int32_t slackClient_;
  double tolerance_;
  Items sites_;
  Matrix<double> costs_;  // Client × slot.
  std::vector<double> inverseDemands_, capacities_, excesses_, largestAmounts_;
  std::vector<std::vector<Flow>> flows_;
  std::vector<std::int32_t> slots_;
  // Slot × slot: the least cost of moving a unit of demand, and its client. Once that client has
  // left, it is -1 and the cost is a lower bound. A slot's row is computed when first needed.
  Matrix<double> arcCosts_;
  std::vector<Index> arcClients_;
  std::vector<bool> hasArcs_;
  // For a large cluster's arcs that have been refreshed, a min-heap of costs and clients. Entries
  // of clients that have left are dropped as they reach the top.
  std::vector<std::map<Index, std::vector<std::pair<double, std::int32_t>>>> arcHeaps_;
  std::vector<bool> hasFlow_;  // Client × slot.
  // Dijkstra's algorithm. A settled slot's label is infinite.
  std::vector<double> labels_, distances_;
  Items parents_, settled_;
};

}  // namespace exemplars::kmedoids::capacitated
