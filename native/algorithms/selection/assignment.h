// The picks so far, each item's nearest one, and a cache of the items that each candidate could
// still be nearest to. Those lists only shrink as picks are added.
#pragma once

#include "algorithms/selection/neighbour_search.h"
#include "algorithms/selection/selection.h"

namespace exemplars::selection {

// The items that are nearer to `source` than to any pick, with their exact distances.
struct Improvements {
  Index source = -1;
  std::vector<Index> items{};
  std::vector<double> distances{};
};

class Assignment {
 public:
  // An item has a nearest pick only at a working distance below `limit`, which is its distance
  // until then. It borrows the space and the search.
  Assignment(Context& context, const Space& space, const NeighbourSearch& search, double limit,
             const Tuning& tuning);

  const Space& space() const { return space_; }
  const NeighbourSearch& search() const { return search_; }
  const Array<float>& limits() const { return limits_; }
  Index pickCount() const { return std::ssize(selection_.picks); }
  const double* distances() const { return selection_.distances.data(); }
  const std::int32_t* labels() const { return selection_.labels.data(); }
  bool isPicked(Index item) const {
    return labels()[item] >= 0 && selection_.picks[labels()[item]] == item;
  }
  bool isCached(Index item) const { return isCached_[item]; }
  Index maxListLength() const { return maxListLength_; }

  // Updates the neighbour lists of these distinct items, and passes each to `sink`.
  void refresh(std::span<const Index> sources, NeighbourSearch::Sink sink);

  Improvements findImprovements(Index source);
  // `improvements` must have been found since the last pick.
  void addPick(const Improvements& improvements);

  // Frees the list of an item that will not be picked.
  void evict(Index item);

  Selection releaseSelection() { return std::move(selection_); }

 private:
  void assign(Index item, double distance);

  Context& context_;
  const Space& space_;
  const NeighbourSearch& search_;
  Index maxListLength_;
  Selection selection_;
  Array<float> limits_;  // The distances, rounded up.
  std::vector<std::vector<Neighbour>> lists_;
  std::vector<std::uint8_t> isCached_;
};

}  // namespace exemplars::selection
