// A strongly connected graph in compressed sparse row form. Immutable, so jobs may share it.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/context.h"

namespace exemplars::graph {

using Node = std::int32_t;

// Whether a node's distances are measured from it, to it, or as the sum of both.
enum class Direction { kOut, kIn, kRoundTrip };

// Arcs grouped by tail, without self-loops or parallel arcs.
struct Adjacency {
  std::vector<std::int32_t> offsets;
  std::vector<Node> heads;
  std::vector<double> lengths;       // Empty if every arc has the same length.
  std::vector<std::int32_t> levels;  // The BFS depth of each node from the hub.

  std::span<const Node> getHeads(Node node) const {
    return {heads.data() + offsets[node], heads.data() + offsets[node + 1]};
  }
  double length(Index arc) const { return lengths.empty() ? 1 : lengths[arc]; }
};

struct EdgeList {
  Index nodeCount;
  bool isDirected;
  std::span<const Node> from, to;
  std::span<const double> lengths;  // Finite and not negative; empty for lengths of 1.
};

// The arcs that one search follows, and their transpose. A directed round trip has two legs.
struct Leg {
  const Adjacency* forward;
  const Adjacency* backward;
};

class CsrGraph {
 public:
  // Throws ERR_DISCONNECTED unless every node can reach every other.
  CsrGraph(Context& context, const EdgeList& edges);

  Index size() const { return std::ssize(bfsOrder_); }
  Index arcCount() const { return std::ssize(out_.heads); }
  bool isDirected() const { return isDirected_; }
  std::int64_t byteCount() const;

  // A distance is getScale(direction) times the sum of the search results over getLegs(direction).
  std::vector<Leg> getLegs(Direction direction) const;
  double getScale(Direction direction) const {
    return direction == Direction::kRoundTrip && !isDirected_ ? 2 * unitLength_ : unitLength_;
  }

  bool isUnweighted() const { return out_.lengths.empty(); }
  bool hasIntegerLengths() const { return hasIntegerLengths_; }
  // An upper bound on the distance along one leg.
  double diameterBound() const { return diameterBound_; }

  // The nodes in BFS order from the hub, a node of maximum degree, and their mean depth.
  const std::vector<Node>& bfsOrder() const { return bfsOrder_; }
  const std::vector<Node>& bfsRanks() const { return bfsRanks_; }  // The inverse of bfsOrder().
  double meanHops() const { return meanHops_; }

 private:
  bool isDirected_;
  Adjacency out_, in_;
  double unitLength_ = 1;
  bool hasIntegerLengths_ = true;
  double diameterBound_ = 0;
  std::vector<Node> bfsOrder_, bfsRanks_;
  double meanHops_ = 0;
};

}  // namespace exemplars::graph
