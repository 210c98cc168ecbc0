// The exact search for small-world graphs, where trimed's bound prunes nothing. Ball bounds prune
// most candidates. The rest get a multi-source BFS, each cut off once its bound exceeds the best
// energy. After Bergamini, Borassi, Crescenzi, Marino and Meyerhenke, "Computing top-k Closeness
// Centrality Faster in Unweighted Graphs" (2016).
#include "algorithms/graph/ball_bounds.h"
#include "algorithms/graph/multi_source_bfs.h"
#include "algorithms/graph/search.h"
#include "algorithms/medoid/trimed.h"

namespace exemplars::graph {
namespace {

using NarrowBfs = MultiSourceBfs<1>;
using WideBfs = MultiSourceBfs<8>;

class PrunedBfs {
 public:
  PrunedBfs(Context& context, const SearchProblem& problem, Ranking& ranking)
      : context_(context), problem_(problem), ranking_(ranking) {
    for (const Leg& leg : problem.legs) bounds_.emplace_back(context, problem, *leg.forward);
  }

  Index run() {
    const GraphTuning& tuning = problem_.tuning;
    for (Candidate& candidate : candidates_)
      candidate.bound = sumLegBounds(0, candidate.index) / problem_.totalWeight;
    std::vector<NarrowBfs> narrow(context_.threads(), NarrowBfs(problem_));
    std::vector<WideBfs> wide(context_.threads(), WideBfs(problem_));

    const auto hub =
        std::ranges::find(candidates_, problem_.graph.bfsOrder()[0], &Candidate::index);
    if (tuning.useHubEnergy && hub != candidates_.end()) {
      double sum = 0;
      for (const BallBounds& leg : bounds_) sum += leg.hubSum();
      ranking_.offer(hub->index, sum / problem_.totalWeight);
      ranking_.addRowCount(1);
      candidates_.erase(hub);
      pruneCandidates();
    }
    // Evaluate the lowest bounds first: a tight cutoff shortens every later search.
    if (std::ssize(candidates_) > tuning.maxNarrowSources) runRound(narrow, problem_.query.top);
    const double initialCount = candidates_.size();
    if (initialCount <= tuning.maxNarrowSources) {
      runRound(narrow, initialCount);
      return roundCount_;
    }

    const Index concurrency = std::min<Index>({context_.threads(), tuning.maxBatchesPerRound,
                                               ceilDiv(initialCount, WideBfs::kSourceCount)});
    context_.reserveMemory(1.0 * WideBfs::kBytesPerNode * problem_.graph.size() * concurrency,
                           "a search for each thread");
    narrow.clear();
    for (Index batchCount = 2; !candidates_.empty();
         batchCount = std::min(2 * batchCount, tuning.maxBatchesPerRound)) {
      context_.reportProgress("rows", 1 - candidates_.size() / initialCount);
      runRound(wide, batchCount * WideBfs::kSourceCount);
    }
    return roundCount_;
  }

 private:
  struct SearchResult {
    double sum = 0;
    bool isPruned = false;  // If so, `sum` is a lower bound.
  };

  double sumLegBounds(std::size_t first, Node node) const {
    double bound = 0;
    for (std::size_t leg = first; leg < bounds_.size(); ++leg)
      bound += bounds_[leg].getSumBound(node);
    return bound;
  }

  // Searches from up to `maxCount` candidates of lowest bound, then prunes the others.
  template <class Search>
  void runRound(std::vector<Search>& searches, Index maxCount) {
    const Index count = std::min(maxCount, std::ssize(candidates_));
    CancellationPoller poller(context_);
    std::ranges::nth_element(candidates_, candidates_.begin() + count, [&](auto& a, auto& b) {
      poller.poll();
      return a < b;
    });
    std::vector<SearchResult> results(count);
    context_.parallelFor(ceilDiv(count, Search::kSourceCount), [&](Index batch, int thread) {
      const Index first = batch * Search::kSourceCount,
                  size = std::min<Index>(Search::kSourceCount, count - first);
      for (std::size_t leg = 0; leg < problem_.legs.size(); ++leg) {
        runLeg(searches[thread], leg, std::span(candidates_).subspan(first, size), &results[first]);
      }
    });
    for (Index position = 0; position < count; ++position) {
      const double energy = results[position].sum / problem_.totalWeight;
      if (results[position].isPruned) {
        ranking_.recordPrunedBound(energy);
      } else {
        ranking_.offer(candidates_[position].index, energy);
      }
    }
    ranking_.addRowCount(count);
    roundCount_ += count > 0;
    candidates_.erase(candidates_.begin(), candidates_.begin() + count);
    pruneCandidates();
  }

  void pruneCandidates() {
    std::erase_if(candidates_,
                  [&](const Candidate& candidate) { return ranking_.tryPrune(candidate); });
  }

  template <class Search>
  void runLeg(Search& search, std::size_t leg, std::span<const Candidate> batch,
              SearchResult* results) {
    CancellationPoller poller(context_);
    std::vector<Node> sources;
    for (const Candidate& candidate : batch) sources.push_back(candidate.index);
    typename Search::FrontierWeights ballWeights{};
    auto weights = search.start(poller, problem_.legs[leg], sources);
    for (Index hops = 0; search.hasActiveSource(); ++hops, weights = search.advance(poller)) {
      for (int lane = 0; lane < std::ssize(sources); ++lane) {
        SearchResult& result = results[lane];
        if (result.isPruned) search.stop(lane);
        if (!search.isActive(lane)) continue;
        result.sum += hops * weights[lane];
        ballWeights[lane] += weights[lane];
        const double bound =
            result.sum + bounds_[leg].getRemainderBound(sources[lane], hops, ballWeights[lane]) +
            sumLegBounds(leg + 1, sources[lane]);
        if (ranking_.getCutoff().admits(bound / problem_.totalWeight, sources[lane])) continue;
        result = {bound, true};
        search.stop(lane);
      }
    }
  }

  Context& context_;
  const SearchProblem& problem_;
  Ranking& ranking_;
  std::vector<BallBounds> bounds_;  // By leg.
  std::vector<Candidate> candidates_ =
      createCandidates(context_, problem_.query, problem_.graph.size());
  Index roundCount_ = 0;
};

}  // namespace

Diagnostics runPrunedBfs(Context& context, const SearchProblem& problem, Ranking& ranking) {
  context.reserveMemory((NarrowBfs::kBytesPerNode + 48.0) * problem.graph.size(), "the search");
  return {"prunedBfs", PrunedBfs(context, problem, ranking).run()};
}

}  // namespace exemplars::graph
