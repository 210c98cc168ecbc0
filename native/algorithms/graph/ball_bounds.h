// Lower bounds on summed hops. With B(k, v) the weight within k hops of v, of W in all,
//
//   S(v) = Σ_k (W − B(k, v)).
//
// Walk counts bound the small balls: B(k, v) ≤ w(v) + Σ B(k − 1, u) over the neighbours u, less the
// backtracking walks. BFS levels from the hub bound the large ones: no node within k hops of v is
// deeper than level(v) + k. After Bergamini et al. (2016), as pruned_bfs.cpp is.
#pragma once

#include "algorithms/graph/search.h"

namespace exemplars::graph {

class BallBounds {
 public:
  BallBounds(Context& context, const SearchProblem& problem, const Adjacency& arcs);

  double getSumBound(Node node) const { return sumBounds_[node]; }
  // The exact S(hub).
  double hubSum() const { return hubSum_; }

  // A lower bound on the summed hops to the nodes outside a ball of known radius and weight.
  double getRemainderBound(Node node, Index radius, double ballWeight) const {
    return (radius + 1) * std::max(0.0, totalWeight_ - ballWeight) +
           getLevelBound(node, radius + 1);
  }

 private:
  void computeLevelWeights(Context& context, const SearchProblem& problem);
  void countWalks(Context& context, const SearchProblem& problem);

  Index getOuterLevel(Node node, Index radius) const {
    return std::min(arcs_.levels[node] + radius, std::ssize(deeperWeights_) - 1);
  }
  // The level-based lower bound on the terms with k ≥ radius.
  double getLevelBound(Node node, Index radius) const {
    return levelBounds_[getOuterLevel(node, radius)];
  }

  const Adjacency& arcs_;
  double roundingFactor_;  // Compensates for rounding error in a sum of weights.
  double totalWeight_;
  double hubSum_ = 0;
  std::vector<double> deeperWeights_, levelBounds_;  // By level.
  std::vector<double> sumBounds_;
};

}  // namespace exemplars::graph
