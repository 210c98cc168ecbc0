#include "algorithms/kmedoids/graph/local_sweeps.h"

namespace exemplars::kmedoids {
namespace {

using graph::DistanceBatch;
using graph::kBatchSize;
using graph::kUnreachable;

static_assert(kBatchSize == kGroupSize);

// The overlay distances that an assignment holds at once.
constexpr Index kMaxOverlayBytes = 64 << 20;
// Keeps a group whose mean distance equals its reach but for rounding.
constexpr double kReachMargin = 1.001;

template <class T>
class HierarchySweeps final : public LocalSweeps {
 public:
  HierarchySweeps(Context& context, const GraphProblem& problem)
      : problem_(problem),
        hierarchy_(context, {problem.graph, problem.legs, {}, 1, Query{}, kTuning}) {
    cells_.resize(hierarchy_.cells.size());
    locations_.resize(problem.size());
    coreNodes_.resize(hierarchy_.coreSize());
    context.parallelFor(std::ssize(cells_), [&](Index index, int) {
      const graph::Cell<T>& cell = hierarchy_.cells[index];
      auto slot = static_cast<std::int32_t>(cell.ghostCount);
      for (const Node rank : cell.nodes) {
        const Node node = problem.graph.bfsOrder()[rank];
        cells_[index].push_back(node);
        if (slot < std::ssize(cell.overlaySlots) && cell.overlaySlots[slot] < hierarchy_.coreSize())
          coreNodes_[cell.overlaySlots[slot]] = node;
        locations_[node] = {static_cast<std::int32_t>(index), slot++};
      }
    });
  }

  NodeAssignment assign(Context& context, const Items& medoids) const override {
    Items labels = createIndexRange(std::ssize(medoids));
    std::ranges::sort(labels, {}, [&](Index label) { return getRank(medoids[label]); });
    const Items sources = selectItems(medoids, labels);
    const Index batchCount = ceilDiv(std::ssize(medoids), kBatchSize);
    const Index batchBytes =
        hierarchy_.overlaySize * std::ssize(problem_.legs) * sizeof(DistanceBatch<T>);
    const Index passCount =
        std::min(ceilDiv(batchCount * batchBytes, kMaxOverlayBytes), batchCount);

    std::vector<CellNearest> nearest(cells_.size());
    std::vector<Scratch> scratch(context.threads());
    std::vector<BatchSweep> sweeps;
    // Each pass takes batches from all over the graph, so that later passes skip most cells.
    for (Index pass = 0; pass < passCount; ++pass) {
      sweeps.resize(ceilDiv(batchCount - pass, passCount));
      context.parallelFor(std::ssize(sweeps), [&](Index index, int) {
        const Index batch = pass + index * passCount;
        sweeps[index].labels = getBatch(labels, batch);
        start(context, getBatch(sources, batch), {}, sweeps[index]);
      });
      context.parallelFor(std::ssize(cells_), [&](Index cell, int thread) {
        assignCell(context, sweeps, cell, scratch[thread], nearest[cell]);
      });
    }
    return collectAssignment(context, medoids, nearest);
  }

  std::vector<BatchDistances> measureGroups(Context& context, const Items& shortlist,
                                            const std::vector<CellGroups>& groups,
                                            const NodeAssignment& assignment,
                                            double scale) const override {
    const std::vector<T> limits = computeCoreLimits(assignment);
    std::vector<BatchDistances> batches(ceilDiv(std::ssize(shortlist), kBatchSize));
    std::vector<Scratch> scratch(context.threads());
    std::vector<BatchSweep> sweeps(context.threads());
    context.parallelFor(std::ssize(batches), [&](Index batch, int thread) {
      BatchSweep& sweep = sweeps[thread];
      start(context, getBatch(shortlist, batch), limits, sweep);
      BatchDistances& result = scratch[thread].result;
      result.groups.clear();
      result.distances.clear();
      for (Index cell = 0, firstGroup = 0; cell < std::ssize(cells_);
           firstGroup += std::ssize(groups[cell++].groups)) {
        if (groups[cell].groups.empty() ||
            computeCellBound(sweep, cell) > kReachMargin * groups[cell].maxReach)
          continue;
        appendMeans(sweepCell(context, sweep, cell, scratch[thread]), groups[cell], firstGroup,
                    scale, result);
      }
      batches[batch] = result;
    });
    return batches;
  }

 private:
  // A medoid may lie in a pendant tree, so none is folded.
  static constexpr graph::GraphTuning kTuning{.useTreeFolding = false};
  static constexpr int kRankCount = Assignment::kRankCount;

  struct BatchSweep {
    graph::Sweep<T> legs[2];
    std::span<const Index> labels;
  };

  struct Scratch {
    std::vector<DistanceBatch<T>> rows[2];
    BatchDistances result;
  };

  struct NodeNearest {
    T distances[kRankCount];
    std::int32_t label;

    void offer(T distance, std::int32_t newLabel) {
      if (distance < distances[0] || (distance == distances[0] && newLabel < label))
        label = newLabel;
      for (T& kept : distances) {
        const T farther = std::max(kept, distance);
        kept = std::min(kept, distance);
        distance = farther;
      }
    }
  };

  struct CellNearest {
    std::vector<NodeNearest> nodes;
    T maxReach = kUnreachable<T>;
  };

  static std::span<const Index> getBatch(const Items& items, Index batch) {
    const Index first = batch * kBatchSize;
    return std::span(items).subspan(first, std::min<Index>(kBatchSize, std::ssize(items) - first));
  }

  void start(Context& context, std::span<const Index> sources, std::span<const T> limits,
             BatchSweep& sweep) const {
    std::vector<graph::SlotLocation> locations;
    for (const Index source : sources) locations.push_back(locations_[source]);
    for (int leg = 0; leg < std::ssize(problem_.legs); ++leg)
      sweep.legs[leg].start(context, hierarchy_, locations, leg, kTuning, limits);
  }

  T computeCellBound(const BatchSweep& sweep, Index cell) const {
    const T bound = sweep.legs[0].computeCellBound(cell);
    return problem_.legs.size() == 1 ? bound : bound + sweep.legs[1].computeCellBound(cell);
  }

  // The distances to each of cells_[cell].
  const DistanceBatch<T>* sweepCell(Context& context, const BatchSweep& sweep, Index cell,
                                    Scratch& scratch) const {
    sweep.legs[0].sweepCell(context, cell, scratch.rows[0]);
    if (problem_.legs.size() > 1) {
      sweep.legs[1].sweepCell(context, cell, scratch.rows[1]);
      for (Index slot = 0; slot < hierarchy_.cells[cell].slotCount(); ++slot)
        scratch.rows[0][slot] += scratch.rows[1][slot];
    }
    return scratch.rows[0].data() + hierarchy_.cells[cell].ghostCount;
  }

  void assignCell(Context& context, const std::vector<BatchSweep>& sweeps, Index cell,
                  Scratch& scratch, CellNearest& nearest) const {
    NodeNearest unassigned{};
    std::fill_n(unassigned.distances, kRankCount, kUnreachable<T>);
    nearest.nodes.resize(cells_[cell].size(), unassigned);
    std::vector<std::pair<T, Index>> bounds;
    for (Index index = 0; index < std::ssize(sweeps); ++index)
      bounds.emplace_back(computeCellBound(sweeps[index], cell), index);
    std::ranges::sort(bounds);
    for (const auto& [bound, index] : bounds) {
      if (bound > nearest.maxReach) return;
      const std::span<const Index> labels = sweeps[index].labels;
      const DistanceBatch<T>* row = sweepCell(context, sweeps[index], cell, scratch);
      nearest.maxReach = 0;
      for (NodeNearest& node : nearest.nodes) {
        const T& reach = node.distances[kRankCount - 1];
        if (row->minCoeff() <= reach) {
          for (Index lane = 0; lane < std::ssize(labels); ++lane) {
            if ((*row)[lane] <= reach)
              node.offer((*row)[lane], static_cast<std::int32_t>(labels[lane]));
          }
        }
        nearest.maxReach = std::max(nearest.maxReach, reach);
        ++row;
      }
    }
  }

  NodeAssignment collectAssignment(Context& context, const Items& medoids,
                                   const std::vector<CellNearest>& cells) const {
    NodeAssignment result;
    result.medoids = medoids;
    graph::CancellationPoller poller(context);
    poller.assign(result.labels, problem_.size(), 0);
    for (std::vector<double>* distances : {&result.nearest, &result.second, &result.reach})
      poller.assign(*distances, problem_.size(), 0.0);
    context.parallelFor(std::ssize(cells), [&](Index cell, int) {
      const NodeNearest* entry = cells[cell].nodes.data();
      for (const Node node : cells_[cell]) {
        result.labels[node] = entry->label;
        result.nearest[node] = entry->distances[0];
        result.second[node] = entry->distances[1];
        result.reach[node] = entry++->distances[kRankCount - 1];
      }
    });
    result.clusterWeights.resize(medoids.size());
    result.clusterLosses.resize(medoids.size());
    for (Index node = 0; node < problem_.size(); ++node) {
      poller.poll();
      const double weight = problem_.weights[node], cost = weight * result.nearest[node];
      result.clusterWeights[result.labels[node]] += weight;
      result.clusterLosses[result.labels[node]] += cost;
      result.loss += cost;
    }
    return result;
  }

  // A shortest path to a node within reach passes only nodes within reach. That does not hold for
  // one leg of a round trip, which only the greatest reach limits.
  std::vector<T> computeCoreLimits(const NodeAssignment& assignment) const {
    const double minLimit = problem_.legs.size() > 1 ? std::ranges::max(assignment.reach) : 0;
    std::vector<T> limits;
    for (const Node node : coreNodes_)
      limits.push_back(static_cast<T>(kReachMargin * std::max(assignment.reach[node], minLimit)));
    return limits;
  }

  static void appendMeans(const DistanceBatch<T>* rows, const CellGroups& cell, Index groupIndex,
                          double scale, BatchDistances& result) {
    const CellGroups::Member* member = cell.members.data();
    for (const ClientGroup& group : cell.groups) {
      DistanceBatch<T> means = DistanceBatch<T>::Zero();
      for (const CellGroups::Member* end = member + group.memberCount; member != end; ++member)
        means += static_cast<T>(member->share) * rows[member->position];
      if (means.minCoeff() <= kReachMargin * group.reach) {
        GroupVector& distances = result.distances.emplace_back();
        for (int lane = 0; lane < kBatchSize; ++lane)
          distances[lane] = static_cast<float>(std::min<double>(means[lane] * scale, kMaxDistance));
        result.groups.push_back(static_cast<std::int32_t>(groupIndex));
      }
      ++groupIndex;
    }
  }

  const GraphProblem& problem_;
  graph::Hierarchy<T> hierarchy_;
  std::vector<Node> coreNodes_;
};

}  // namespace

std::unique_ptr<LocalSweeps> LocalSweeps::create(Context& context, const GraphProblem& problem) {
  const graph::CsrGraph& graph = problem.graph;
  const bool fitsFloat = graph.hasIntegerLengths() &&
                         std::ssize(problem.legs) * graph.diameterBound() < graph::kMaxExactFloat;
  context.reserveMemory((fitsFloat ? 64.0 : 96.0) * (graph.arcCount() + 6 * graph.size()),
                        "the search");
  if (fitsFloat) return std::make_unique<HierarchySweeps<float>>(context, problem);
  return std::make_unique<HierarchySweeps<double>>(context, problem);
}

}  // namespace exemplars::kmedoids
