// In more than a few dimensions the triangle inequality rules out few tiles. But a candidate c that
// is nearer to a client j than j's second medoid mostly belongs to a medoid m that is near j too:
//
//   distance(j, m) − second(j) ≤ slack · distance(c, m)
//
// In a metric that always holds for a slack of 1. Real data needs far less, and a sample of pairs
// measures how much, so data without such structure keeps all its tiles.
#pragma once

#include "algorithms/kmedoids/problem.h"

namespace exemplars::kmedoids {

// Whether a fit of k medoids prunes in this way. Its assignments must then keep their neighbours.
bool usesClusterPruning(const Problem& problem, Index k);

// The members of each cluster side by side, sorted by their second medoid. Near clusters are
// adjacent.
Items sortByCluster(const Problem& problem, const Assignment& assignment, const Items& items);

// Which side of a sweep the clients are.
enum class ClientSide { kSources, kTargets };

// For clients and candidates that are sorted by cluster. The tiles that it keeps hold the share
// `recall` of Σ max(1 − distance(j, c) / second(j), 0), and each client's two nearest medoids.
TilePruner createClusterPruner(const Problem& problem, const Assignment& assignment,
                               const Items& clients, const Items& candidates, ClientSide side,
                               double recall, Random& random);

}  // namespace exemplars::kmedoids
