// Finds the items that a source may be nearer to than their limits, each with a lower bound on its
// working distance. Bounds only filter: every decision is made on exact distances.
#pragma once

#include <bit>
#include <memory>

#include "algorithms/selection/gathered_space.h"
#include "algorithms/selection/tuning.h"

namespace exemplars::selection {

struct Neighbour {
  std::int32_t item;
  float bound;
};

// A float of at most `distance`, and one of at least `distance`. Both are exact at 0.
inline float toLowerBound(double distance) {
  return static_cast<float>(std::max(0.0, std::min(distance, 1e38) * (1 - 0x1p-23) - 0x1p-149));
}
inline float toUpperBound(double distance) {
  if (!(distance < 1e38)) return std::numeric_limits<float>::infinity();
  return distance > 0 ? static_cast<float>(distance * (1 + 0x1p-23) + 0x1p-149) : 0;
}

// bound < limit. Floats that are not negative are ordered as their bits, which compare faster.
inline bool isBelow(float bound, float limit) {
  return std::bit_cast<std::uint32_t>(bound) < std::bit_cast<std::uint32_t>(limit);
}

class NeighbourSearch {
 public:
  // Receives a source's neighbours, in parts. Calls for one source never overlap, and their order
  // does not depend on the threads.
  using Sink = FunctionRef<void(Index source, std::span<const Neighbour>)>;

  virtual ~NeighbourSearch() = default;

  // Reports every item whose distance from a source is below limits[item], and perhaps others.
  // `sources` are distinct.
  virtual void search(Context& context, std::span<const Index> sources, const Array<float>& limits,
                      Sink sink) const = 0;

  // The exact distances from `source` to `items`. Those not below their limits may be too high.
  virtual void computeDistances(Context& context, const Space& space, Index source,
                                std::span<const Index> items, const Array<float>& /*limits*/,
                                double* out) const {
    space.computePartialRow(context, source, items, out);
  }

  // The medoid, if this search has bounds that find it quickly.
  virtual std::optional<Index> findMedoid(Context&) const { return std::nullopt; }

  // Whether boundGain() is faster than a sum over the neighbours.
  virtual bool canBoundGains() const { return false; }
  // An upper bound on Σ weight·max(0, limit − distance) over all items.
  virtual double boundGain(Index /*source*/, const Array<float>& /*limits*/) const {
    return kInfinity;
  }

  const char* name() const { return name_; }
  // Fewer sources in one call cost more for each.
  Index minBatchSize() const { return minBatchSize_; }

 protected:
  NeighbourSearch(const char* name, Index minBatchSize)
      : name_(name), minBatchSize_(minBatchSize) {}

  // Reports the neighbours of `source` among all items, where getBound(item) bounds their
  // distances.
  template <class GetBound>
  static void reportRow(Index source, const Array<float>& limits, Sink sink, GetBound getBound) {
    std::vector<Neighbour> neighbours(limits.size());
    std::size_t count = 0;
    for (std::int32_t item = 0; item < limits.size(); ++item) {
      const float bound = getBound(item);
      neighbours[count] = {item, bound};
      count += isBelow(bound, limits[item]);
    }
    sink(source, {neighbours.data(), count});
  }

 private:
  const char* name_;
  Index minBatchSize_;
};

// Each borrows the space.

// One exact distance row for each source.
std::unique_ptr<NeighbourSearch> createRowSearch(const Space& space);

// Null unless the space is a graph, whose distance is the length of one path.
std::unique_ptr<NeighbourSearch> createGraphSearch(Context& context, const Space& space);

// For a metric whose distance is at least the gap in any one coordinate, or at least its square.
std::unique_ptr<NeighbourSearch> createTreeSearch(Context& context, const GatheredSpace& space,
                                                  Index leafSize);

// These two are for a transform that supportsQuantization(). No limit will exceed `maxLimit`.
std::unique_ptr<NeighbourSearch> createMatrixSearch(Context& context, const GatheredSpace& space);
std::unique_ptr<NeighbourSearch> createProductSearch(Context& context, const GatheredSpace& space,
                                                     double maxLimit, const Tuning& tuning);

}  // namespace exemplars::selection
