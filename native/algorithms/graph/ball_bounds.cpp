#include "algorithms/graph/ball_bounds.h"

#include <atomic>

#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {
namespace {

constexpr Index kArcsPerTask = 1 << 16;

// `sum` plus the values of `nodes`. It may stop once that reaches `limit`.
double sumSaturating(double limit, double sum, std::span<const Node> nodes, const double* values) {
  const Node *node = nodes.data(), *const end = node + nodes.size();
  for (; end - node >= 4; node += 4) {
    sum += (values[node[0]] + values[node[1]]) + (values[node[2]] + values[node[3]]);
    if (sum >= limit) return sum;
  }
  for (; node < end; ++node) sum += values[*node];
  return sum;
}

}  // namespace

BallBounds::BallBounds(Context& context, const SearchProblem& problem, const Adjacency& arcs)
    : arcs_(arcs),
      roundingFactor_(problem.weights.empty() ? 1 : 1 - kBoundSlack),
      totalWeight_(roundingFactor_ * problem.totalWeight),
      sumBounds_(problem.graph.size()) {
  computeLevelWeights(context, problem);
  countWalks(context, problem);
}

void BallBounds::computeLevelWeights(Context& context, const SearchProblem& problem) {
  CancellationPoller poller(context);
  std::vector<double> weights(std::ranges::max(arcs_.levels) + 1);
  for (Node node = 0; node < problem.graph.size(); ++node) {
    poller.poll();
    weights[arcs_.levels[node]] += problem.weight(node);
  }
  deeperWeights_.resize(weights.size());
  levelBounds_.resize(weights.size());
  for (Index level = std::ssize(weights) - 2; level >= 0; --level) {
    hubSum_ += (level + 1) * weights[level + 1];
    if (!problem.tuning.useLevelBounds) continue;
    deeperWeights_[level] = deeperWeights_[level + 1] + roundingFactor_ * weights[level + 1];
    levelBounds_[level] = levelBounds_[level + 1] + deeperWeights_[level];
  }
}

void BallBounds::countWalks(Context& context, const SearchProblem& problem) {
  const CsrGraph& graph = problem.graph;
  const Index nodesPerTask = ceilDiv(kArcsPerTask * graph.size(), graph.arcCount() + graph.size());
  std::vector<double> balls(graph.size()), nextBalls(graph.size());
  // Excluding backtracking walks takes a subtraction, which is exact only for integer counts.
  const bool isNonBacktracking =
      problem.tuning.useNonBacktracking && !graph.isDirected() && problem.weights.empty();
  const auto boundBall = [&](Node node, Index radius) {
    const double nodeWeight = problem.weight(node);
    if (radius == 0) return nodeWeight;
    if (radius == 1 && problem.weights.empty()) return nodeWeight + arcs_.getHeads(node).size();
    if (balls[node] == kInfinity) return kInfinity;
    // Until it is overwritten, nextBalls[node] holds the ball of radius − 2.
    const double start =
        isNonBacktracking ? (1.0 - arcs_.getHeads(node).size()) * nextBalls[node] : nodeWeight;
    return sumSaturating(totalWeight_, start, arcs_.getHeads(node), balls.data());
  };
  std::atomic<bool> hasUnsaturatedBall = true;
  Index radius = 0;
  for (; hasUnsaturatedBall.exchange(false) &&
         radius <= graph.meanHops() + problem.tuning.extraWalkLength;
       ++radius) {
    context.parallelForRanges(graph.size(), nodesPerTask, [&](Node first, Node count) {
      double minBall = totalWeight_;
      for (Node node = first; node < first + count; ++node) {
        const double ball = boundBall(node, radius);
        nextBalls[node] = ball < totalWeight_ ? ball : kInfinity;
        minBall = std::min(minBall, ball);
        sumBounds_[node] +=
            std::max(totalWeight_ - ball, deeperWeights_[getOuterLevel(node, radius)]);
      }
      if (minBall < totalWeight_) hasUnsaturatedBall = true;
    });
    balls.swap(nextBalls);
  }
  context.parallelForRanges(graph.size(), kArcsPerTask, [&](Node first, Node count) {
    for (Node node = first; node < first + count; ++node)
      sumBounds_[node] += getLevelBound(node, radius);
  });
}

}  // namespace exemplars::graph
