#include "algorithms/selection/assignment.h"

namespace exemplars::selection {
namespace {

// Cached lists that one task filters.
constexpr Index kListsPerTask = 64;
// A longer list is given the capacity of the longest.
constexpr Index kMaxShortLength = 24;
// The state of each item, with its entries in the heap and in a batch.
constexpr double kItemBytes = 128;

}  // namespace

Assignment::Assignment(Context& context, const Space& space, const NeighbourSearch& search,
                       double limit, const Tuning& tuning)
    : context_(context), space_(space), search_(search) {
  const Index size = space.size();
  maxListLength_ =
      std::min(size, std::max(tuning.maxCachedNeighbours / size, tuning.minCachedPerItem));
  context.reserveMemory(size * (kItemBytes + 1.0 * sizeof(Neighbour) * maxListLength_),
                        "the lists of neighbours");
  selection_.labels.assign(size, -1);
  selection_.distances.setConstant(size, limit);
  limits_.setConstant(size, toUpperBound(limit));
  lists_.resize(size);
  isCached_.resize(size);
}

void Assignment::refresh(std::span<const Index> sources, NeighbourSearch::Sink sink) {
  std::vector<Index> cached, missing;
  for (const Index source : sources) (isCached_[source] ? cached : missing).push_back(source);

  context_.parallelForRanges(cached.size(), kListsPerTask, [&](Index first, Index count) {
    const float* limits = limits_.data();
    for (const Index source : std::span(cached).subspan(first, count)) {
      std::vector<Neighbour>& list = lists_[source];
      Neighbour* end = list.data();
      for (const Neighbour neighbour : list) {
        *end = neighbour;
        end += isBelow(neighbour.bound, limits[neighbour.item]);
      }
      list.resize(end - list.data());
      sink(source, list);
    }
  });

  if (missing.empty()) return;
  for (const Index source : missing) isCached_[source] = true;
  search_.search(context_, missing, limits_, [&](Index source, std::span<const Neighbour> part) {
    sink(source, part);
    if (!isCached_[source]) return;
    std::vector<Neighbour>& list = lists_[source];
    const Index length = std::ssize(list) + std::ssize(part);
    if (length > maxListLength_) return evict(source);
    // Pages that are never written cost nothing, whereas growing by steps copies each list often.
    if (length > kMaxShortLength) list.reserve(maxListLength_);
    list.insert(list.end(), part.begin(), part.end());
  });
}

Improvements Assignment::findImprovements(Index source) {
  Improvements result{source};
  auto& [_, items, itemDistances] = result;
  refresh({&source, 1}, [&result](Index, std::span<const Neighbour> part) {
    for (const Neighbour& neighbour : part) result.items.push_back(neighbour.item);
  });
  itemDistances.resize(items.size());
  search_.computeDistances(context_, space_, source, items, limits_, itemDistances.data());
  std::size_t count = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!(itemDistances[i] < distances()[items[i]])) continue;
    items[count] = items[i];
    itemDistances[count++] = itemDistances[i];
  }
  items.resize(count);
  itemDistances.resize(count);
  // Keep the tighter bounds, so that false positives are measured only once.
  if (std::ssize(items) <= maxListLength_) {
    isCached_[source] = true;
    lists_[source].resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      lists_[source][i] = {static_cast<std::int32_t>(items[i]), toLowerBound(itemDistances[i])};
    }
  }
  return result;
}

void Assignment::addPick(const Improvements& improvements) {
  const auto& [source, items, itemDistances] = improvements;
  selection_.picks.push_back(source);
  for (std::size_t i = 0; i < items.size(); ++i) assign(items[i], itemDistances[i]);
  // A matrix may have rounding noise on its diagonal, and a pick may duplicate an earlier one.
  assign(source, 0);
  evict(source);
}

void Assignment::evict(Index item) {
  isCached_[item] = false;
  std::vector<Neighbour>().swap(lists_[item]);
}

void Assignment::assign(Index item, double distance) {
  selection_.labels[item] = static_cast<std::int32_t>(pickCount() - 1);
  selection_.distances[item] = distance;
  limits_[item] = toUpperBound(distance);
}

}  // namespace exemplars::selection
