#include "algorithms/medoid/convex.h"

#include "algorithms/medoid/shortlist.h"
#include "algorithms/medoid/sphere_cells.h"
#include "algorithms/medoid/tiles.h"
#include "core/random.h"

namespace exemplars {
namespace {

constexpr char kCellsName[] = "convexCells";

class ConvexSearch {
 public:
  ConvexSearch(Context& context, const Dataset& data, const MetricTransform& transform,
               const Query& query, Ranking& ranking)
      : context_(context), data_(data), transform_(transform), query_(query), ranking_(ranking) {}

  Diagnostics run() {
    const bool startsShort = pass_.expansion || data_.rows() > tuning_.shortlistCapacity;
    const Index capacity =
        startsShort ? query_.top + tuning_.initialCapacity : tuning_.shortlistCapacity;
    buildShortlist(needsForms_ ? data_.rows() : capacity);
    for (; !list_.empty(); ++diagnostics_.iterations) {
      const Index previousCount = countSurvivors();
      const Planes& planes = computeNextBatch();
      const Index rowCount = planes.anchors.rows();
      if (needsForms_ && hasCutoff()) {
        pruneCandidates();
        rebuildShortlist();
      } else {
        isListComplete() ? raiseBounds(planes) : buildShortlist(tuning_.shortlistCapacity);
      }
      // A re-expansion is evaluated after the next batch, whose rows may lower the cutoff.
      if (const Index count = std::exchange(countBeforeReexpansion_, 0))
        canReexpand_ = countSurvivors() < tuning_.maxSurvivalRate * count;
      const bool isEffective =
          isPruningEffective(rowCount, previousCount - countSurvivors() - rowCount);
      if (shouldReexpand()) {
        reexpand();
      } else if (shouldUseCells(isEffective)) {
        pruneByCells();
      } else if (!isEffective) {
        advanceStage();
      }
    }
    ranking_.recordPrunedBound(minUnlistedBound_);
    return diagnostics_;
  }

 private:
  // The search advances each time that planes stop pruning. At kTies, as on a regular polygon, only
  // their energies can order the candidates, so no planes are computed.
  enum class Stage { kPlanes, kByteTiles, kTiles, kTies };

  bool hasCutoff() const { return ranking_.getCutoff().high < kInfinity; }
  bool isListComplete() const {
    return unlistedCount_ == 0 || !ranking_.getCutoff().admits(minUnlistedBound_, 0);
  }
  // Whether even a full shortlist may hold the candidates of only one neighbourhood.
  bool isListOverflowing() const {
    return !pass_.computed.empty() && countSurvivors() > 2 * tuning_.shortlistCapacity;
  }
  Index countSurvivors() const {
    return std::ssize(list_) + (isListComplete() ? 0 : unlistedCount_);
  }
  // In rows of a tile. Symmetry caps it at half of all rows.
  double estimateTileCost() const { return std::min(countSurvivors(), data_.rows() / 2); }

  void buildShortlist(Index capacity) {
    context_.reportProgress("bounds", 0.5);
    pass_.cutoff = ranking_.getCutoff();
    pass_.capacity = capacity;
    std::ranges::sort(pass_.computed);
    Shortlist shortlist = data_.run(context_, pass_);
    shortlist.truncate();
    ranking_.recordPrunedBound(shortlist.minPrunedBound);
    list_ = std::move(shortlist.lowest);
    sample_ = std::move(shortlist.sample);
    unlistedCount_ = shortlist.survivorCount - std::ssize(list_);
    minUnlistedBound_ = shortlist.minUnlistedBound;
  }

  // Bounds the candidates of a complete list again. With a cutoff, that includes their forms.
  void rebuildShortlist() {
    needsForms_ = false;
    if (list_.empty()) return;
    ranking_.recordPrunedBound(minUnlistedBound_);
    std::vector<Candidate> previous = std::move(list_);
    std::ranges::sort(previous, {}, &Candidate::index);
    pass_.candidates = getIndices(previous);
    buildShortlist(tuning_.shortlistCapacity);
    // An earlier expansion may have been about this candidate's cluster.
    for (Candidate& item : list_) {
      const auto match = std::ranges::lower_bound(previous, item.index, {}, &Candidate::index);
      if (match != previous.end() && match->index == item.index)
        item.bound = std::max(item.bound, match->bound);
    }
  }

  void completeShortlist() {
    if (isListComplete()) return;
    context_.reserveMemory(2.0 * sizeof(Candidate) * countSurvivors(),
                           "a bound for each surviving row");
    buildShortlist(data_.rows());
  }

  // The lowest bounds are the likeliest medoids. They also tend to be neighbours, whose planes are
  // similar, so half of the batch from a long list is a random sample.
  std::vector<Index> takeBatch() {
    const Index missingCount = query_.top - std::ssize(pass_.computed), size = list_.size();
    const Index count = std::min(std::clamp(missingCount, batchSize_, tuning_.maxBatchSize), size);
    // A pass over a file or over workers costs far more than one more distance row in it.
    batchSize_ = std::min((data_.inMemory() ? 2 : 4) * batchSize_, tuning_.maxBatchSize);
    if (data_.inMemory() && stage_ == Stage::kPlanes) {
      // An incomplete list takes a pass after each batch, so it needs planes that enclose the
      // medoid.
      const Index limit =
          isListComplete() ? tuning_.maxBatchSizeInMemory : 4 * transform_.dimensions;
      batchSize_ = std::min(batchSize_, limit);
    }
    const Index lowestCount = missingCount <= 0 && size > 16 * count ? ceilDiv(count, 2) : count;
    std::partial_sort(list_.rbegin(), list_.rbegin() + lowestCount, list_.rend());
    std::vector<Index> indices = getIndices(std::span(list_).last(lowestCount));
    list_.resize(size - lowestCount);
    for (const Candidate& item : sample_) {
      if (!isListOverflowing() || std::ssize(indices) == count) break;
      if (item.bound > minUnlistedBound_) indices.push_back(item.index);
    }
    while (std::ssize(indices) < count) {
      std::swap(list_.back(), list_[random_.below(list_.size())]);
      indices.push_back(list_.back().index);
      list_.pop_back();
    }
    return indices;
  }

  const Planes& computeNextBatch() {
    context_.reportProgress("rows", 0.7);
    const std::vector<Index> indices = takeBatch();
    using enum DistanceRowPass::Output;
    // The forms that follow the first rows prune far more than their planes would.
    const bool needsPlanes = stage_ != Stage::kTies && !needsForms_ && countSurvivors() > 0;
    DistanceRowPass pass{transform_, toPoints(transform_, data_.gather(context_, indices).points()),
                         needsPlanes ? kPlanes : kEnergies};
    RowSums sums = data_.run(context_, pass);
    for (Index i = 0; i < std::ssize(indices); ++i) ranking_.offer(indices[i], sums.energies[i]);
    ranking_.addRowCount(indices.size());
    pass_.computed.insert(pass_.computed.end(), indices.begin(), indices.end());
    if (isListComplete()) pass_.planes.clear();  // No pass will need them again.
    return pass_.planes.emplace_back(Planes{std::move(pass.anchors), std::move(sums)});
  }

  void raiseBounds(const Planes& planes) {
    pruneCandidates();
    if (stage_ == Stage::kTies) return;
    // Copying a row costs several times as much as bounding it in place.
    if (const Points* rows = data_.inMemory(); rows && 4 * std::ssize(list_) > rows->rows) {
      const Array<double> bounds = planes.computeBounds(context_, transform_, *rows);
      for (Candidate& item : list_) item.bound = std::max(item.bound, bounds[item.index]);
      return pruneCandidates();
    }
    const Index step = std::max<Index>(kGatherValues / transform_.dimensions, 64);
    for (Index first = 0; first < std::ssize(list_); first += step) {
      const auto part = std::span(list_).subspan(first, std::min(step, std::ssize(list_) - first));
      const Sample rows = data_.gather(context_, getIndices(part));
      const Array<double> bounds = planes.computeBounds(context_, transform_, rows.points());
      for (Index i = 0; i < bounds.size(); ++i) part[i].bound = std::max(part[i].bound, bounds[i]);
    }
    pruneCandidates();
  }

  void pruneCandidates() {
    std::erase_if(list_, [&](const Candidate& item) { return ranking_.tryPrune(item); });
  }

  bool isPruningEffective(Index rowCount, Index prunedCount) const {
    if (stage_ >= Stage::kTiles) return rowCount < tuning_.maxBatchSize || prunedCount > 0;
    const double rowCost = transform_.metric->subgradientCost;
    const double totalCost = rowCost * (std::ssize(pass_.computed) + batchSize_);
    return !hasCutoff() || countSurvivors() <= std::max(batchSize_, tuning_.rowsPerFilter) ||
           prunedCount >= rowCost * rowCount ||
           totalCost <= tuning_.planeTrialFraction * estimateTileCost();
  }

  bool supportsReexpansion() const {
    return pass_.expansion && transform_.dimensions >= kMinMomentDimensions;
  }

  // Planes are tried first, since a few of them often suffice.
  bool shouldReexpand() const {
    const double cost = estimateExpansionCost(transform_.dimensions);
    const double rowCost = transform_.metric->subgradientCost;
    // Each survivor of the tiles needs a distance row.
    const double remainingCost =
        stage_ < Stage::kTiles ? estimateTileCost() : rowCost * countSurvivors();
    return canReexpand_ && hasCutoff() && rowCost * std::ssize(pass_.computed) >= cost / 4 &&
           remainingCost * tuning_.maxReexpansionCost >= cost;
  }

  void reexpand() {
    completeShortlist();
    countBeforeReexpansion_ = countSurvivors();
    if (countBeforeReexpansion_ == 0) return;
    diagnostics_.algorithm = "convexReexpansion";
    pass_.expansion =
        expandNearRow(context_, data_, transform_, tuning_, list_, ranking_.getCutoff().index);
    rebuildShortlist();
  }

  bool shouldUseCells(bool arePlanesEffective) const {
    return canUseCells_ && stage_ == Stage::kPlanes && hasCutoff() &&
           countSurvivors() >= tuning_.minCellCandidates &&
           (!arePlanesEffective || std::ssize(pass_.computed) >= tuning_.rowsBeforeCells);
  }

  // Each refinement is followed by one distance row, which lowers the cutoff.
  void pruneByCells() {
    canUseCells_ = false, diagnostics_.algorithm = kCellsName;
    completeShortlist();
    SphereCells cells(context_, transform_, *data_.inMemory());
    while (std::ssize(list_) >= tuning_.minCellCandidates && cells.refine() &&
           tuning_.cellPairCost * cells.countPairs(list_) < estimateTileCost() * data_.rows()) {
      cells.raiseBounds(list_);
      pruneCandidates();
      if (list_.empty()) return;
      batchSize_ = 1;
      computeNextBatch();
      pruneCandidates();
      ++diagnostics_.iterations;
    }
  }

  void advanceStage() {
    if (stage_ >= Stage::kTiles) {
      stage_ = Stage::kTies;
      return;
    }
    completeShortlist();
    const double bestEnergy = ranking_.getCutoff().high;
    if (stage_ == Stage::kPlanes && transform_.metric->isMaxNorm && data_.inMemory() &&
        std::ssize(list_) >= tuning_.minByteTileCandidates && bestEnergy > kBoundSlack) {
      stage_ = Stage::kByteTiles, diagnostics_.algorithm = "convexByteTiles";
      raiseBoundsByByteTiles(context_, *data_.inMemory(), transform_,
                             tuning_.byteTileRadius * bestEnergy, list_);
      ranking_.addRowCount(list_.size());
    } else {
      if (stage_ == Stage::kPlanes && diagnostics_.algorithm != kCellsName)
        diagnostics_.algorithm = "convexTiles";
      stage_ = Stage::kTiles;
      canReexpand_ = supportsReexpansion();
      raiseBoundsByTiles(context_, data_, transform_, list_, ranking_);
    }
    pruneCandidates();
    batchSize_ = 1;
  }

  Context& context_;
  const Dataset& data_;
  const MetricTransform& transform_;
  const Query& query_;
  const MedoidTuning& tuning_ = query_.tuning;
  Ranking& ranking_;
  ShortlistPass pass_{transform_, query_.candidates,
                      expandIfProfitable(context_, data_, transform_, query_)};
  Random random_{query_.seed};
  Diagnostics diagnostics_{pass_.expansion ? "convexExpansion" : "convexPlanes"};

  std::vector<Candidate> list_, sample_;
  Index unlistedCount_ = 0, countBeforeReexpansion_ = 0;
  double minUnlistedBound_ = kInfinity;
  Index batchSize_ = pass_.expansion ? 2 : 1;
  Stage stage_ = Stage::kPlanes;
  bool canReexpand_ = supportsReexpansion();
  // Wide rows in memory all keep their first bounds, so that the second pass can skip most of them.
  bool needsForms_ =
      pass_.expansion && data_.inMemory() && transform_.dimensions > kMaxNarrowDimensions;
  bool canUseCells_ = data_.inMemory() && transform_.metric->mapping == PointMapping::kSphere;
};

}  // namespace

Diagnostics searchConvex(Context& context, const Dataset& data, const MetricTransform& transform,
                         const Query& query, Ranking& ranking) {
  return ConvexSearch(context, data, transform, query, ranking).run();
}

}  // namespace exemplars
