#include "algorithms/kmedoids/labels.h"

#include "core/summary.h"
#include "metrics/chunk.h"
#include "spaces/point_tiles.h"

namespace exemplars::kmedoids {
namespace {

// Pairs of coordinates that one block compares.
constexpr Index kBlockProducts = 1 << 21;
// From this many medoids on, it pays to rule most of them out in float32 first.
constexpr Index kMinFilteredNarrow = 128, kMinFilteredWide = 24;
// Rows enough to outweigh preparing the medoids for that.
constexpr Index kFilteredRows = 1024;
// Rows of a space that are computed side by side.
constexpr Index kBatch = 8;
// Scales Euclidean points up, so that the squares of ordinary distances do not underflow beside a
// value of 10²⁰⁰. Sums of squares times the greatest weight still fit.
constexpr double kMagnification = 0x1p300;

// `second` may be null.
template <class Slot, class Units>
Score scoreRows(Index k, Index count, const Slot* slots, const double* first, const double* second,
                const double* weights, const Units& units, Labels out, Index offset) {
  Score score{0, 0, Array<double>::Zero(k), Array<double>::Zero(k),
              ClusterStatistics::createEmpty(k)};
  for (Index row = 0; row < count; ++row) {
    const double weight = weights ? weights[row] : 1;
    const auto slot = static_cast<std::int32_t>(slots[row]);
    score.loss += weight * first[row];
    if (k > 1 && second && second[row] > 0)
      score.separation += weight * (1 - first[row] / second[row]);
    score.sizes[slot] += weight;
    score.counts[slot] += weight > 0;
    score.clusters.add(slot, offset + row, weight, first[row]);
    if (out.labels) out.labels[offset + row] = slot;
    if (out.distances) out.distances[offset + row] = units.unscale(first[row]);
  }
  return score;
}

Score unscaleScore(Score score, const Space& space) {
  score.loss = space.unscale(score.loss);
  score.clusters.unscale(space);
  return score;
}

// The two nearest medoids of some consecutive rows.
class NearestTwo {
 public:
  explicit NearestTwo(Index rows)
      : first_(Array<double>::Constant(rows, kInfinity)),
        second_(first_),
        slots_(Array<double>::Zero(rows)) {}

  // Slots come in ascending order.
  void offer(Index slot, Index from, Index count, const double* distances) {
    double *first = &first_[from], *second = &second_[from], *slots = &slots_[from];
    const auto label = static_cast<double>(slot);
#pragma omp simd
    for (Index row = 0; row < count; ++row) {
      const double distance = distances[row], best = first[row], secondBest = second[row];
      const double farther = distance < best ? best : distance;
      slots[row] = distance < best ? label : slots[row];
      first[row] = distance < best ? distance : best;
      second[row] = farther < secondBest ? farther : secondBest;
    }
  }

  template <class Units>
  Score score(Index k, const double* weights, const Units& units, Labels out, Index offset) const {
    return scoreRows(k, first_.size(), slots_.data(), first_.data(), second_.data(), weights, units,
                     out, offset);
  }

 private:
  Array<double> first_, second_, slots_;
};

bool usesFloatFilter(const ScorePass& pass) {
  const MetricTransform& transform = pass.transform;
  const bool isNarrow = transform.dimensions <= kMaxNarrowDimensions;
  return !pass.needsSilhouette && transform.metric->supportsFloatTiles &&
         (transform.metric->isNorm || transform.metric->isSquared) &&
         pass.medoids.rows() >= (isNarrow ? kMinFilteredNarrow : kMinFilteredWide);
}

void offerAll(const ScorePass& pass, const Block& block, NearestTwo& nearest) {
  forEachChunk(pass.transform, block, [&](const Chunk& chunk) {
    for (Index slot = 0; slot < pass.medoids.rows(); ++slot) {
      block.context.throwIfCancelled();
      const PerRow distances = chunk.distances(&pass.medoids.coeffRef(slot, 0));
      nearest.offer(slot, chunk.first() - block.first, chunk.size(), distances.data());
    }
  });
}

// Offers the medoids whose float32 distance is within its rounding error of the least. By the
// bounds in metrics/panel.h, squares are off by less than 4·(d + 16)·2⁻²⁴·R² each, where R bounds
// the distance of the row and of the medoid from the centre.
void offerFiltered(const ScorePass& pass, const Block& block, NearestTwo& nearest) {
  MetricTransform transform = pass.transform;
  transform.scale /= pass.magnification;
  const Matrix<double> medoids = pass.medoids / pass.magnification;
  const auto root = [&](double distance) {
    return transform.metric->isSquared ? std::sqrt(distance) : distance;
  };
  const auto offsets = (medoids.rowwise() - transform.centre.matrix().transpose()).rowwise();
  const double radius = transform.metric->supportsInnerProducts || transform.metric->isMaxNorm
                            ? offsets.norm().maxCoeff()
                            : offsets.lpNorm<1>().maxCoeff();
  const double error = 8 * (transform.dimensions + 16) * 0x1p-24;
  // This rejects bad rows by their index in the whole input.
  if (transform.metric->isOnUnitSphere()) forEachChunk(transform, block, [](const Chunk&) {});

  std::vector<float> minEstimates(block.rows, kMaxDistance);
  const auto visit = [&](const Tile& tile) {
    for (Index target = 0; target < tile.targets; ++target) {
      const Index row = tile.firstTarget + target;
      const float* estimates = tile.row(target);
      const Index best = tile.findNearestSource(target);
      minEstimates[row] = std::min(minEstimates[row], estimates[best]);
      const double minDistance = root(minEstimates[row]), reach = minDistance + radius;
      const double square = minDistance * minDistance + error * reach * reach + 1e-30;
      const auto limit = static_cast<float>(
          std::min(transform.metric->isSquared ? square : std::sqrt(square), 1e38));
      const int count = tile.countWithin(target, limit);
      if (count == 0) continue;
      const Chunk point(pass.transform, block.slice(row, 1), block.first + row);
      const bool isClear = count == 1 && estimates[best] <= limit;
      for (Index source = isClear ? best : 0; source < (isClear ? best + 1 : tile.sources);
           ++source) {
        if (estimates[source] > limit) continue;
        const Index slot = tile.firstSource + source;
        nearest.offer(slot, row, 1, point.distances(&pass.medoids.coeffRef(slot, 0)).data());
      }
    }
  };
  PointTiles(block.context, transform, block, Precision::kSingle)
      .sweepFrom(block.context, Points::of(medoids), createIndexRange(block.rows), visit);
}

struct LabelPass : ScorePass {
  Labels out;

  Score operator()(const Block& block) const { return ScorePass::operator()(block, out); }
};

}  // namespace

void Score::merge(const Score& later) {
  loss += later.loss;
  separation += later.separation;
  sizes += later.sizes;
  counts += later.counts;
  clusters.merge(later.clusters);
}

double Score::silhouette() const {
  // A weight above 1 stands for several rows.
  const double alone = (counts == 1 && sizes <= 1).select(sizes, 0).sum();
  return std::max(separation - alone, 0.0) / sizes.sum();
}

Index ScorePass::blockRows(Index columns) const {
  if (usesFloatFilter(*this)) return kFilteredRows;
  const Index rows = ceilDiv(kBlockProducts, (columns + 4) * (medoids.rows() + 8));
  return roundUp(rows, kChunkRows);
}

Score ScorePass::operator()(const Block& block, Labels out) const {
  NearestTwo nearest(block.rows);
  (usesFloatFilter(*this) ? offerFiltered : offerAll)(*this, block, nearest);
  return nearest.score(medoids.rows(), block.weights, transform, out, block.first);
}

Score computeLabels(Context& context, const Dataset& data, MetricTransform transform,
                    const Points& medoids, Labels out, bool needsSilhouette) {
  const bool sumsSquares =
      transform.metric->mapping == PointMapping::kScale && transform.metric->supportsInnerProducts;
  const bool isInRange = std::max(transform.scale, transform.centre.abs().maxCoeff()) < 1e200;
  const double magnification = sumsSquares && isInRange ? kMagnification : 1;
  transform.scale *= magnification;
  const ScorePass pass{transform, toPoints(transform, medoids), needsSilhouette, magnification};
  Score score = data.inMemory() ? data.run(context, LabelPass{pass, out}) : data.run(context, pass);
  score.loss = transform.unscale(score.loss);
  score.clusters.unscale(transform);
  return score;
}

Score computeLabels(Context& context, const Space& space, const Items& medoids, Labels out) {
  const Index k = std::ssize(medoids);
  NearestTwo nearest(space.size());
  Matrix<double> rows(std::min(kBatch, k), space.size());
  for (Index batch = 0; batch < k; batch += kBatch) {
    const Index count = std::min(kBatch, k - batch);
    context.parallelFor(
        count, [&](Index i, int) { space.computeRow(context, medoids[batch + i], &rows(i, 0)); });
    for (Index i = 0; i < count; ++i) {
      context.throwIfCancelled();
      nearest.offer(batch + i, 0, space.size(), &rows(i, 0));
    }
  }
  return unscaleScore(nearest.score(k, space.traits().weights, space, out, 0), space);
}

Score scoreLabels(const Space& space, Index k, std::span<const std::int32_t> labels,
                  std::span<const double> nearest, std::span<const double> second, Labels out) {
  return unscaleScore(
      scoreRows(k, space.size(), labels.data(), nearest.data(),
                second.empty() ? nullptr : second.data(), space.traits().weights, space, out, 0),
      space);
}

void validateAllRows(Context& context, const Space& space) {
  std::vector<Array<double>> rows(context.threads());
  context.parallelFor(space.size(), [&](Index item, int slot) {
    rows[slot].resize(space.size());
    space.computeRow(context, item, rows[slot].data());
  });
}

void predict(Context& context, const Points& rows, Metric metric, const Points& medoids,
             Labels out) {
  const MemoryDataset data(rows), known(medoids);
  MetricTransform transform = MetricTransform::fit(context, known, metric);
  if (!metric->isOnUnitSphere()) {
    Summary both = summarize(context, data);
    both.merge(summarize(context, known));
    if (metric->mapping == PointMapping::kScale) {
      transform.centre = transform.centre / transform.scale * both.getUnitScale();
      transform.scale = both.getUnitScale();
    }
  }
  computeLabels(context, data, transform, medoids, out);
}

}  // namespace exemplars::kmedoids
