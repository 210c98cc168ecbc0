// Distances from 16 nodes at a time, by sweeps of a contraction hierarchy that skip every cell
// that the sources are too far from to serve.
#pragma once

#include <memory>

#include "algorithms/graph/sweep.h"
#include "algorithms/kmedoids/graph/client_groups.h"
#include "algorithms/kmedoids/graph/group_distances.h"

namespace exemplars::kmedoids {

class LocalSweeps {
 public:
  // Builds the hierarchy. `problem` outlives the result.
  static std::unique_ptr<LocalSweeps> create(Context& context, const GraphProblem& problem);
  virtual ~LocalSweeps() = default;

  // Exact. A tie goes to the first medoid.
  virtual NodeAssignment assign(Context& context, const Items& medoids) const = 0;

  // The mean distance, times `scale`, from each batch of `shortlist` to each group that one of the
  // batch is within reach of. A distance beyond a node's reach may be an overestimate.
  virtual std::vector<BatchDistances> measureGroups(Context& context, const Items& shortlist,
                                                    const std::vector<CellGroups>& groups,
                                                    const NodeAssignment& assignment,
                                                    double scale) const = 0;

  const CellNodes& cells() const { return cells_; }
  // Nodes of one cell have consecutive ranks.
  std::int64_t getRank(Index node) const {
    return std::int64_t{locations_[node].cell} << 32 | locations_[node].slot;
  }

 protected:
  CellNodes cells_;
  std::vector<graph::SlotLocation> locations_;
};

}  // namespace exemplars::kmedoids
