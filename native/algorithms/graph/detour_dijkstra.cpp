#include "algorithms/graph/detour_dijkstra.h"

#include "core/simd.h"
#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {
namespace {

// Asks for the offsets of one upcoming node, and for the arcs of a nearer one.
EIGEN_ALWAYS_INLINE void prefetchArcs(const DetourGraph& graph, std::span<const Node> upcoming) {
  constexpr std::size_t kDistance = 4;
  if (upcoming.size() > 2 * kDistance) prefetch<1>(&graph.offsets[upcoming[2 * kDistance]]);
  if (upcoming.size() > kDistance) prefetch<16>(graph.getArcs(upcoming[kDistance]).data());
}

}  // namespace

DetourDijkstra::Result DetourDijkstra::run(Context& context, const SearchProblem& problem,
                                           const DetourGraph& graph, const Potential& potential,
                                           Node source, double sufficientMean, Index maxStopCount) {
  constexpr std::int32_t kUnreached = std::numeric_limits<Potential::Value>::max(),
                         kMaxKey = DetourGraph::kMaxDetour;
  CancellationPoller poller(context);
  labels_.resize(graph.size(), kUnreached);
  buckets_.resize(kMaxKey);
  // A label is D(source, node) + P(source), and its key is that less P(node).
  Potential::Value* const labels = labels_.data();
  const Potential::Value* const values = potential.values.data();
  const Node hub = problem.graph.bfsOrder()[0];
  labels[source] = values[source];
  buckets_[0].push_back(source);

  Result result{potential.getMeanDetourBound(source), 0, {}};
  double visitedWeight = 0;
  std::int32_t key = 0, lastKey = 0;
  const auto isSufficient = [&] {
    return result.meanDetour >= sufficientMean && result.visitedCount < maxStopCount;
  };
  for (; key < kMaxKey && result.visitedCount < graph.size() && !isSufficient(); ++key) {
    const std::vector<Node>& bucket = buckets_[key];
    for (std::size_t position = 0; position < bucket.size(); ++position) {
      prefetchArcs(graph, std::span(bucket).subspan(position));
      const Node node = bucket[position];
      const std::int32_t label = labels[node];
      if (label - values[node] != key) continue;
      ++result.visitedCount;
      visitedWeight += problem.weight(node);
      poller.poll(graph.getArcs(node).size());
      // The hub reaches every node without a detour, so no final label exceeds its own.
      const std::int32_t labelLimit = labels[hub] + 1;
      for (const auto [head, detour] : graph.getArcs(node)) {
        if (label + detour >= std::min<std::int32_t>(labels[head], labelLimit)) continue;
        const std::int32_t headKey = label + detour - values[head];
        if (headKey >= kMaxKey) continue;
        labels[head] = static_cast<Potential::Value>(label + detour);
        buckets_[headKey].push_back(head);
        lastKey = std::max(lastKey, headKey);
      }
    }
    result.meanDetour += std::max(0.0, 1 - kBoundSlack - visitedWeight / problem.totalWeight);
  }

  if (key == kMaxKey || result.visitedCount == graph.size()) {
    Potential& detours = result.potential.emplace(Potential{labels_});
    for (Node node = 0; node < graph.size(); ++node) {
      const std::int32_t detour =
          std::min<std::int32_t>(labels[node], values[node] + kMaxKey) - values[source];
      detours.values[node] = static_cast<Potential::Value>(std::clamp(detour, 0, kMaxKey));
      detours.mean += problem.weight(node) * detours.values[node];
    }
    detours.mean *= (1 - kBoundSlack) / problem.totalWeight;
  }
  for (std::vector<Node>& bucket : std::span(buckets_).first(lastKey + 1)) {
    for (const Node node : bucket) labels[node] = kUnreached;
    bucket.clear();
  }
  return result;
}

}  // namespace exemplars::graph
