// Bit-parallel BFS from many sources (Then et al., "The More the Merrier: Efficient Multi-Source
// Graph Traversal", 2014), with direction optimisation (Beamer, Asanović and Patterson, 2012).
#pragma once

#include <array>

#include "algorithms/graph/search.h"
#include "algorithms/graph/source_mask.h"
#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {

template <int kWords>
class MultiSourceBfs {
 public:
  static constexpr int kSourceCount = 64 * kWords;
  static constexpr Index kBytesPerNode = 16 * kWords + 9;

  // By source, the total weight of the nodes in its frontier.
  using FrontierWeights = std::array<double, kSourceCount>;

  explicit MultiSourceBfs(const SearchProblem& problem) : problem_(problem) {}

  // Starts from up to kSourceCount distinct nodes, which are the first frontier.
  FrontierWeights start(CancellationPoller& poller, Leg leg, std::span<const Node> sources);
  // Advances each active search by one level.
  FrontierWeights advance(CancellationPoller& poller);

  // A search is active until it is stopped or its frontier is empty.
  bool isActive(int lane) const { return active_.words[lane / 64] >> (lane % 64) & 1; }
  bool hasActiveSource() const { return active_.any(); }
  void stop(int lane) { active_.words[lane / 64] &= ~(std::uint64_t{1} << (lane % 64)); }

 private:
  using SourceMask = graph::SourceMask<kWords>;

  void stepTopDown(CancellationPoller& poller);
  void stepBottomUp(CancellationPoller& poller);
  FrontierWeights buildFrontier(CancellationPoller& poller);
  FrontierWeights sumFrontierWeights(CancellationPoller& poller) const;

  const SearchProblem& problem_;
  Leg leg_{};
  SourceMask active_;
  // By node: the sources that have visited it, and those that reach it in this step.
  std::vector<SourceMask> visited_, incoming_;
  std::vector<std::uint8_t> isTouched_;
  std::vector<Node> frontier_, touched_;
  Index frontierArcCount_ = 0;
};

}  // namespace exemplars::graph
