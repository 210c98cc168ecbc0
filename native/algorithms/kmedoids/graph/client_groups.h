// Coarsens the clients of a graph into small groups of neighbours. A group's cost is the exact sum
// over its members, so the only error is that a group cannot be split between medoids. Unlike a
// sample's, that error is confined to the boundaries of clusters, and never lowers a loss.
#pragma once

#include "algorithms/kmedoids/graph/graph_problem.h"

namespace exemplars::kmedoids {

// The nodes, cell by cell of the contraction hierarchy.
using CellNodes = std::vector<std::vector<Node>>;

struct ClientGroup {
  std::int32_t memberCount = 0;
  std::int32_t label = 0;  // The cluster of its first member.
  double weight = 0;
  double nearest = 0, reach = 0;  // Weighted means.
};

// No group spans two cells.
struct CellGroups {
  struct Member {
    std::int32_t position;  // In the cell's nodes.
    double share;           // Of its group's weight; above 0 also as a float.
  };

  std::vector<ClientGroup> groups;
  std::vector<Member> members;  // Group by group.
  double maxReach = 0;
};

// Makes about `count` groups, or one for each client. If `isAligned`, no group spans two clusters,
// so that the loss of `assignment` has no error.
std::vector<CellGroups> groupClients(Context& context, const GraphProblem& problem,
                                     const CellNodes& cells, const NodeAssignment& assignment,
                                     Index count, bool isAligned, Random& random);

}  // namespace exemplars::kmedoids
