// The constants that select a search or drive a heuristic. They affect speed, never exactness.
#pragma once

#include "core/fields.h"
#include "core/types.h"

namespace exemplars::graph {

struct GraphTuning {
  Index maxBruteWork = 1 << 17;            // n(n + m) up to which brute force beats any set-up.
  Index maxUnweightedBruteWork = 1 << 20;  // The same against sweeps, where its rows are BFS.
  Index maxTrimedCandidates = 12;          // The set-up costs about this many distance rows.
  double smallWorldDepth = 1.25;           // In log2(n) hops. BFS costs a pass for each level.
  double maxTreeLikeDegree = 2.3;          // Up to this mean degree, most of a graph contracts.
  Index maxBatchesPerRound = 32;           // More occupy more threads; fewer apply a cutoff sooner.

  double extraWalkLength = 2;    // Beyond the mean depth. Longer walks saturate nearly every ball.
  double topDownArcCost = 3;     // Relative to an arc of a bottom-up step.
  Index maxNarrowSources = 128;  // For so few sources, a 512-bit mask would be mostly zeros.
  bool useHubEnergy = true;      // As the first cutoff. The BFS levels give it without a search.
  bool useLevelBounds = true;    // They cover the long tails that short walks miss.
  bool useNonBacktracking = true;  // Fewer walks give tighter bounds on sparse graphs.

  double maxDetourTopFraction = 0.05;  // Of the nodes. For a greater `top`, sweeps are faster.
  double detourRange = 2.2;            // In hub energies. Beyond 2, the triangle inequality prunes.
  Index detourLevelCount = 64;         // In that range. More give tighter walk counts, more slowly.
  double potentialFraction = 0.15;     // A search that visits more of the nodes runs to its end.
  Index maxPotentialCount = 48;        // Each takes 2 bytes a node.
  double detourTrialCost = 16;         // In complete searches, times 3 + `top`, before sweeps may
  double sweepCost = 0.3;              // take over at this cost for each candidate.

  bool useFloat32 = true;            // Where it is exact. It halves the memory traffic.
  bool useTreeFolding = true;        // One distance row then gives the energies of a whole tree.
  bool useWitnessSearch = true;      // Over two hops. It saves shortcuts where lengths differ.
  int maxNeighbourDegree = 64;       // Contracting all neighbours of a hub takes quadratic time.
  Index maxCellCount = 128;          // More give tighter but slower bounds, and a larger overlay.
  Index minCellSize = 256;           // Smaller cells do not repay a parallel task.
  Index maxBellmanFordPasses = 256;  // They beat a heap, but can be quadratic on winding paths.
  Index maxBellmanFordScans = 48;    // Per core node. Past either limit, Dijkstra takes over.
  Index batchesPerRound = 2;         // Few waste the fewest rows. It doubles while pruning fails.
  double maxRoundBytes = 256 << 20;  // Limits that doubling.
  double cellBoundFraction = 0.25;   // Of roots left, below which cell bounds repay their time.

  EXEMPLARS_FIELDS(maxBruteWork, maxUnweightedBruteWork, maxTrimedCandidates, smallWorldDepth,
                   maxTreeLikeDegree, maxBatchesPerRound, extraWalkLength, topDownArcCost,
                   maxNarrowSources, useHubEnergy, useLevelBounds, useNonBacktracking,
                   maxDetourTopFraction, detourRange, detourLevelCount, potentialFraction,
                   maxPotentialCount, detourTrialCost, sweepCost, useFloat32, useTreeFolding,
                   useWitnessSearch, maxNeighbourDegree, maxCellCount, minCellSize,
                   maxBellmanFordPasses, maxBellmanFordScans, batchesPerRound, maxRoundBytes,
                   cellBoundFraction)
};

}  // namespace exemplars::graph
