// Folds pendant trees into their roots (Goldman, "Optimal Center Location in Simple Networks",
// 1971). If the subtree of v has weight w out of W, and v has parent p, their distance sums satisfy
//
//   S(v) - S(p) = (W - w) length(v, p) - w length(p, v),
//
// so a search need only cover the roots, and a root's sum gives those of its whole tree.
#pragma once

#include "algorithms/graph/dynamic_graph.h"
#include "algorithms/graph/search.h"

namespace exemplars::graph {

struct TreeFolding {
  static constexpr Node kNone = -1;

  std::vector<Node> roots;
  std::vector<double> weights;  // Of each node's subtree.
  double foldedEdgeSum = 0;     // The folded edges' contribution to the sum of every root.

  // Each root heads a linked list of its tree's nodes. S(node) = S(root) + sumOffsets[node].
  std::vector<Node> nextInTree;
  std::vector<double> sumOffsets;
};

// Folds only where the offset is not negative, which avoids catastrophic cancellation.
template <class T>
TreeFolding foldTrees(Context& context, DynamicGraph<T>& graph, const SearchProblem& problem);

}  // namespace exemplars::graph
