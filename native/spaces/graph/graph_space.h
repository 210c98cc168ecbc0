// The nodes of a graph under shortest-path distance. A distance row takes one search per leg: BFS
// where all lengths are equal, and otherwise Dijkstra's algorithm.
#pragma once

#include <memory>

#include "spaces/graph/csr_graph.h"
#include "spaces/space.h"

namespace exemplars::graph {

// Sets distances[node] to the distance from `source` along `arcs`, without the graph's scale.
void computeShortestPaths(Context& context, const Adjacency& arcs, Node source,
                          std::span<double> distances);

class GraphSpace : public Space {
 public:
  // `weights` is null, or outlives this.
  GraphSpace(std::shared_ptr<const CsrGraph> graph, Direction direction, const double* weights);

  double computeRow(Context& context, Index from, double* out) const override;
  double computeColumn(Context& context, Index to, double* out) const override;
  // Stops once the last target is settled.
  void computePartialRow(Context& context, Index from, std::span<const Index> targets,
                         double* out) const override;
  double unscale(double distance) const override { return distance * scale_; }

  const std::shared_ptr<const CsrGraph>& graph() const { return graph_; }
  Direction direction() const { return direction_; }
  const std::vector<Leg>& legs() const { return legs_; }

 private:
  double computeDistances(Context& context, const Adjacency* Leg::* arcs, Node source,
                          double* out) const;

  std::shared_ptr<const CsrGraph> graph_;
  Direction direction_;
  std::vector<Leg> legs_;
  double scale_;
};

}  // namespace exemplars::graph
