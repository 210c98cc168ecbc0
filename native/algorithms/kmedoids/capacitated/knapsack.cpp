#include "algorithms/kmedoids/capacitated/knapsack.h"

#include <algorithm>

namespace exemplars::kmedoids::capacitated {
namespace {

// A set of items is a bit mask. With more items, one of them is a small part of the profit.
constexpr Index kMaxExactItems = 64;
constexpr Index kMaxKnapsackWork = 20'000;

// The items are in descending order of profit for each unit of size.
struct KnapsackSearch {
  std::span<const KnapsackItem> items;
  double bestProfit = -1;
  std::uint64_t bestSet = 0;
  Index work = 0;

  double computeBound(std::size_t first, double room) {
    double profit = 0;
    for (const KnapsackItem& item : items.subspan(first)) {
      ++work;
      if (item.size > room) return profit + item.profit * (room / item.size);
      room -= item.size;
      profit += item.profit;
    }
    return profit;
  }

  void visit(std::size_t first, double room, double profit, std::uint64_t set) {
    for (; first < items.size() && work <= kMaxKnapsackWork; ++first) {
      const KnapsackItem& item = items[first];
      if (item.size <= room)
        visit(first + 1, room - item.size, profit + item.profit, set | std::uint64_t{1} << first);
      if (profit + computeBound(first + 1, room) <= bestProfit) return;
    }
    if (profit <= bestProfit) return;
    bestProfit = profit;
    bestSet = set;
  }
};

}  // namespace

KnapsackResult solveKnapsack(std::span<KnapsackItem> items, double capacity) {
  // Until it is set, an item's share holds its sort key.
  for (KnapsackItem& item : items) item.share = item.size > 0 ? item.profit / item.size : kInfinity;
  std::ranges::sort(items, [](const KnapsackItem& a, const KnapsackItem& b) {
    return a.share > b.share || (a.share == b.share && a.id < b.id);
  });
  KnapsackResult result{0, 0, 30 * std::ssize(items)};
  double room = capacity;
  bool isFractional = false;
  for (KnapsackItem& item : items) {
    if (item.size > room && result.threshold == 0) {
      result.threshold = item.share;
      isFractional = room > 0;
    }
    item.share = item.size <= room ? 1 : room / item.size;
    room = std::max(room - item.size, 0.0);
    result.profit += item.share * item.profit;
  }
  if (!isFractional || std::ssize(items) > kMaxExactItems) return result;

  KnapsackSearch search{items};
  search.visit(0, capacity, 0, 0);
  result.work += 3 * search.work;
  if (search.work > kMaxKnapsackWork) return result;
  result.profit = search.bestProfit;
  for (std::size_t i = 0; i < items.size(); ++i) items[i].share = (search.bestSet >> i & 1) ? 1 : 0;
  return result;
}

}  // namespace exemplars::kmedoids::capacitated
