// Turns the fractional assignment into one of whole clients, by a local search that shifts a client
// to another site and may eject a second from there. Overloads are allowed at a penalty for each
// site, which rises while the site is overloaded (Yagiura, Ibaraki and Glover, 2004).
//
// A client's reduced cost at a site is how much more it pays there, with prices, than at its best.
// An assignment exceeds the fractional loss by at least the sum of these, so few pairs matter.
#pragma once

#include "algorithms/kmedoids/capacitated/transportation.h"
#include "core/random.h"

namespace exemplars::kmedoids::capacitated {

class Rounding {
 public:
  Rounding(Context& context, const Instance& instance, const Transportation& fractional)
      : context_(context), instance_(instance), fractional_(fractional) {}

  struct Effort {
    double maxReducedCost;  // Pairs from this on are not used,
    Index maxPairs;         // nor more than this many.
    Index rounds;           // Of adjusting the penalties.
  };

  // The best allocation seen, which may be overloaded. `prices` are those of `fractional`.
  Allocation run(const std::vector<double>& prices, const Effort& effort, Random& random);

  // Moves clients from overloaded sites to any with room, the cheapest first. `allocation` has the
  // sites of `fractional`.
  Allocation evictOverload(Allocation allocation);

  double work = 0;

 private:
  struct Pair {
    double reducedCost;
    std::int32_t client, slot;
  };
  // A client that has more than one slot to choose from: options_[begin, end).
  struct Mover {
    std::int32_t client, slot, begin, end;
    double demand, cost;
  };
  struct Option {
    double cost;
    std::int32_t slot;
  };

  void computeExcesses();
  double selectPairs(const std::vector<double>& prices, const Effort& effort);
  void createMovers();
  double getPenaltyChange(std::int32_t slot, double loadChange) const;
  bool improveMover(std::int32_t index);
  void applyShift(std::int32_t index, Option option);
  void descend();

  Context& context_;
  const Instance& instance_;
  const Transportation& fractional_;
  std::vector<std::int32_t> slots_;
  std::vector<Pair> pairs_;
  std::vector<Mover> movers_;
  std::vector<Option> options_;
  std::vector<std::vector<std::int32_t>> members_;  // The movers of each slot.
  std::vector<double> excesses_, penalties_;        // An excess is a load minus a capacity.
  double lossChange_ = 0, minGain_ = 0;
};

}  // namespace exemplars::kmedoids::capacitated
