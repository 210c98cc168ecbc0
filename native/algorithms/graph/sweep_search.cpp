// The exact search for graphs of large diameter. It is trimed (Newling and Fleuret,
// 2017) with cheaper distance rows and stronger bounds: fold the pendant trees, contract the rest,
// and compute distance rows in rounds of sweeps until the bounds have pruned every candidate.
#include "algorithms/graph/cell_bounds.h"
#include "algorithms/graph/search.h"
#include "algorithms/graph/sweep.h"
#include "core/sums.h"

namespace exemplars::graph {
namespace {

// An unfolded node, which represents the candidates in its tree.
struct Root {
  std::int32_t slot;
  Node index;     // Their minimum index.
  double offset;  // The minimum of their energies minus the energy that a sweep gives this node.
  double bound;   // A lower bound on their energies; infinite once those are computed.
};

template <class T>
class SweepSearch {
 public:
  SweepSearch(Context& context, const SearchProblem& problem, Ranking& ranking)
      : context_(context), problem_(problem), ranking_(ranking) {}

  Index run() {
    collectRoots();
    const Index initialCount = countRoots();
    const Index batchBytes = hierarchy_.overlaySize * legCount_ * sizeof(DistanceBatch<T>);
    const Index maxBatchCount = std::clamp<Index>(
        tuning_.maxRoundBytes / batchBytes, tuning_.batchesPerRound, tuning_.maxBatchesPerRound);
    Index roundCount = 0;
    for (Index remaining = initialCount, batchCount = tuning_.batchesPerRound; remaining > 0;
         ++roundCount) {
      context_.reportProgress("rows", 1 - 1.0 * remaining / initialCount);
      const std::vector<SlotLocation> sources =
          selectSources(remaining, std::min(remaining, batchCount * kBatchSize));
      computeRows(sources);
      tightenBounds(remaining <= tuning_.cellBoundFraction * folding_.roots.size());
      const Index previous = std::exchange(remaining, countRoots());
      const bool isPruningIneffective =
          previous - remaining < 2 * std::ssize(sources) && remaining > 16 * std::ssize(sources);
      batchCount =
          isPruningIneffective ? std::min(2 * batchCount, maxBatchCount) : tuning_.batchesPerRound;
    }
    return roundCount;
  }

 private:
  struct CellState {
    std::vector<Root> roots;
    double minPrunedBound = kInfinity;
  };

  struct Scratch {
    std::vector<DistanceBatch<T>> rows, distances;
  };

  std::vector<double> sumCellWeights() const {
    std::vector<double> weights;
    for (const Cell<T>& cell : cells_)
      weights.push_back(computeSum(cell.weights.data(), cell.weights.size()));
    return weights;
  }

  // Calls visit(index, offset) for each candidate in the tree of a slot.
  template <class Visit>
  void forEachCandidate(CancellationPoller& poller, const Cell<T>& cell, Index slot,
                        const Visit& visit) const {
    for (Node node = cell.nodes[slot - cell.ghostCount]; node != TreeFolding::kNone;
         node = folding_.nextInTree[node]) {
      poller.poll();
      const Node index = problem_.graph.bfsOrder()[node];
      if (!isCandidate_.empty() && !isCandidate_[index]) continue;
      visit(index, (folding_.foldedEdgeSum + folding_.sumOffsets[node]) / problem_.totalWeight);
    }
  }

  void collectRoots() {
    if (!problem_.query.candidates.empty()) isCandidate_.resize(problem_.graph.size());
    for (const Index candidate : problem_.query.candidates) isCandidate_[candidate] = true;
    context_.parallelFor(cells_.size(), [&](Index cell, int) {
      CancellationPoller poller(context_);
      std::vector<Root>& roots = cellStates_[cell].roots;
      roots.reserve(cells_[cell].nodes.size());
      for (std::int32_t slot = cells_[cell].ghostCount; slot < cells_[cell].slotCount(); ++slot) {
        Root root{slot, std::numeric_limits<Node>::max(), kInfinity, 0};
        forEachCandidate(poller, cells_[cell], slot, [&](Node index, double offset) {
          root.index = std::min(root.index, index);
          root.bound = root.offset = std::min(root.offset, offset);
        });
        if (root.offset < kInfinity) roots.push_back(root);
      }
    });
  }

  Index countRoots() const {
    Index count = 0;
    for (const CellState& cell : cellStates_) count += std::ssize(cell.roots);
    return count;
  }

  // The lowest bound in each of `count` equal ranges of roots, which spreads the sources out.
  std::vector<SlotLocation> selectSources(Index rootCount, Index count) {
    CancellationPoller poller(context_);
    std::vector<SlotLocation> sources;
    Root* best = nullptr;
    Index visitedCount = 0;
    for (std::int32_t cell = 0; cell < std::ssize(cells_); ++cell) {
      for (Root& root : cellStates_[cell].roots) {
        poller.poll();
        if (!best) sources.emplace_back();
        if (!best || Candidate{root.index, root.bound} < Candidate{best->index, best->bound}) {
          best = &root;
          sources.back() = {cell, root.slot};
        }
        if (++visitedCount * count >= std::ssize(sources) * rootCount)
          std::exchange(best, nullptr)->bound = kInfinity;
      }
    }
    return sources;
  }

  void computeRows(std::span<const SlotLocation> sources) {
    const Index count = sources.size(), sweepCount = ceilDiv(count, kBatchSize) * legCount_;
    sweeps_.resize(sweepCount);
    context_.parallelFor(sweepCount, [&](Index sweep, int) {
      const Index first = sweep / legCount_ * kBatchSize;
      sweeps_[sweep].start(context_, hierarchy_,
                           sources.subspan(first, std::min<Index>(kBatchSize, count - first)),
                           sweep % legCount_, tuning_);
    });
    std::vector<DistanceBatch<double>> sums(cells_.size() * sweepCount);
    context_.parallelFor(cells_.size(), [&](Index index, int thread) {
      const Cell<T>& cell = cells_[index];
      std::vector<DistanceBatch<T>>& rows = scratch_[thread].rows;
      for (Index sweep = 0; sweep < sweepCount; ++sweep) {
        sweeps_[sweep].sweepCell(context_, index, rows);
        DistanceBatch<double> sum = DistanceBatch<double>::Zero();
        const DistanceBatch<T>* row = &rows[cell.ghostCount];
        for (const double weight : cell.weights) sum += weight * widen(*row++);
        sums[index * sweepCount + sweep] = sum;
      }
    });
    bounds_.setRound(sums);

    CancellationPoller poller(context_);
    for (Index position = 0; position < count; ++position) {
      const double energy = bounds_.getEnergy(position / kBatchSize, position % kBatchSize);
      forEachCandidate(poller, cells_[sources[position].cell], sources[position].slot,
                       [&](Node index, double offset) { ranking_.offer(index, energy + offset); });
    }
    ranking_.addRowCount(count);
  }

  void tightenBounds(bool usesCells) {
    context_.parallelFor(cells_.size(), [&](Index cell, int thread) {
      if (!cellStates_[cell].roots.empty()) tightenCellBounds(cell, usesCells, scratch_[thread]);
    });
    for (const CellState& cell : cellStates_) ranking_.recordPrunedBound(cell.minPrunedBound);
  }

  // Sweeping again is cheaper than storing every distance until the energies are known.
  void tightenCellBounds(Index cell, bool usesCells, Scratch& scratch) {
    auto& [roots, minPrunedBound] = cellStates_[cell];
    const Index count = roots.size(), sweepCount = sweeps_.size();
    if (std::ssize(scratch.distances) < count * sweepCount)
      scratch.distances.resize(count * sweepCount);
    for (Index sweep = 0; sweep < sweepCount; ++sweep) {
      sweeps_[sweep].sweepCell(context_, cell, scratch.rows);
      for (Index position = 0; position < count; ++position)
        scratch.distances[position * sweepCount + sweep] = scratch.rows[roots[position].slot];
    }

    CancellationPoller poller(context_);
    const Cutoff cutoff = ranking_.getCutoff();
    const auto tightenAndTest = [&](Root& root, double bound) {
      root.bound = std::max(root.bound, root.offset + bound);
      return cutoff.admits(root.bound, root.index);
    };
    double minBound = minPrunedBound;
    Index keptCount = 0;
    for (Index position = 0; position < count; ++position) {
      poller.poll(sweepCount);
      Root root = roots[position];
      const DistanceBatch<T>* const distances = &scratch.distances[position * sweepCount];
      if (tightenAndTest(root, bounds_.computeTrimedBound(distances)) &&
          (!usesCells || tightenAndTest(root, bounds_.computeCellBound(distances)))) {
        roots[keptCount++] = root;
      } else {
        minBound = std::min(minBound, root.bound);
      }
    }
    roots.resize(keptCount);
    minPrunedBound = minBound;
  }

  Context& context_;
  const SearchProblem& problem_;
  const GraphTuning& tuning_ = problem_.tuning;
  Ranking& ranking_;
  const Hierarchy<T> hierarchy_{context_, problem_};
  const TreeFolding& folding_ = hierarchy_.folding;
  const std::vector<Cell<T>>& cells_ = hierarchy_.cells;
  const int legCount_ = problem_.legs.size();
  CellBounds<T> bounds_{sumCellWeights(), problem_.totalWeight, legCount_};
  std::vector<std::uint8_t> isCandidate_;  // Empty when all are.
  std::vector<CellState> cellStates_{cells_.size()};
  std::vector<Sweep<T>> sweeps_;
  std::vector<Scratch> scratch_ = std::vector<Scratch>(context_.threads());
};

}  // namespace

Diagnostics runSweepSearch(Context& context, const SearchProblem& problem, Ranking& ranking) {
  const CsrGraph& graph = problem.graph;
  const bool fitsFloat = problem.tuning.useFloat32 && graph.hasIntegerLengths() &&
                         graph.diameterBound() < kMaxExactFloat;
  context.reserveMemory((fitsFloat ? 64.0 : 128.0) * (graph.arcCount() + 4 * graph.size()),
                        "the search");
  return {"sweeps", fitsFloat ? SweepSearch<float>(context, problem, ranking).run()
                              : SweepSearch<double>(context, problem, ranking).run()};
}

}  // namespace exemplars::graph
