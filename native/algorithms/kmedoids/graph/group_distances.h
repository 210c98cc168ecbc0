// The mean distances from a shortlist of candidates to the groups of clients near each, as tiles.
#pragma once

#include "spaces/tiles.h"

namespace exemplars::kmedoids {

// The distances from tiles::kGroupSize consecutive candidates.
struct BatchDistances {
  std::vector<std::int32_t> groups;  // Ascending. All other groups are at tiles::kMaxDistance.
  std::vector<tiles::GroupVector> distances;
};

// Serves one sweep only: from the whole shortlist to all groups, both in order.
class GroupDistances final : public tiles::TileSource {
 public:
  GroupDistances(Index groupCount, std::vector<BatchDistances> batches)
      : TileSource(groupCount, Triangle::kNothing), batches_(std::move(batches)) {}

  void sweep(Context& context, const tiles::Sweep& sweep, tiles::TileVisitor visit) const override;

 private:
  std::vector<BatchDistances> batches_;
};

}  // namespace exemplars::kmedoids
