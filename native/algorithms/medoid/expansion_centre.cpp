// The choice of an expansion's centre and softening, which affects only the speed of a search.
#include "algorithms/medoid/expansion.h"
#include "algorithms/medoid/planes.h"
#include "core/random.h"
#include "core/sums.h"

namespace exemplars {
namespace {

Array<double> computeDistances(const MetricTransform& transform, const Points& rows,
                               const double* point) {
  Array<double> distances(rows.rows);
  forEachChunk(transform, rows, 0, [&](const Chunk& chunk) {
    distances.segment(chunk.first(), chunk.size()) = chunk.distances(point);
  });
  return distances.isNaN().select(0, distances);
}

// The sample's geometric median, or the exact mean if sampling noise hides their difference.
Array<double> chooseCentre(Context& context, const MetricTransform& transform, const Points& sample,
                           Index stepCount) {
  DistanceRowPass pass{transform, transform.centre.transpose(), DistanceRowPass::Output::kPlanes};
  pass.transform.totalWeight = computeSum(sample.weights, sample.rows);
  if (!(pass.transform.totalWeight > 0)) return transform.centre;
  for (Index step = 0; step < stepCount; ++step) {
    const RowSums sums = MemoryDataset(sample).run(context, pass);
    if (!(sums.descents.norm() >
          sums.coincidentWeights[0] + (step == 0 ? 1.5 : 0.3) / std::sqrt(sample.rows)))
      break;
    // In the plane Weiszfeld's steps are half as long as Newton's.
    pass.anchors +=
        sums.descents * ((1 + 1.0 / transform.dimensions) / sums.inverseDistanceSums[0]);
  }
  return pass.anchors.row(0);
}

double getPositiveQuantile(Array<double> radii, double fraction) {
  const auto end = std::remove(radii.begin(), radii.end(), 0.0);
  if (end == radii.begin()) return 1;
  const auto quantile = radii.begin() + static_cast<Index>(fraction * (end - radii.begin()));
  std::nth_element(radii.begin(), quantile, end);
  return std::max(*quantile, 1e-30);
}

}  // namespace

std::optional<Expansion> expandIfProfitable(Context& context, const Dataset& data,
                                            const MetricTransform& transform, const Query& query) {
  const Index rows = data.rows(), bruteCost = std::min(rows / 2, query.getCandidateCount(rows));
  if (!query.tuning.useExpansion || !transform.metric->isEuclideanNorm()) return std::nullopt;
  if (estimateExpansionCost(transform.dimensions) + query.top > bruteCost) return std::nullopt;

  const Index maxSampleRows = std::clamp<Index>((1 << 17) / transform.dimensions, 64, 8192);
  const Index size = std::min(rows, std::clamp<Index>(rows / 64, 64, maxSampleRows));
  Random random(query.seed);
  std::vector<Index> indices(size);
  for (Index i = 0; i < size; ++i) indices[i] = i * rows / size + random.below(rows / size);
  const Sample sample = data.gather(context, indices);

  Array<double> centre =
      chooseCentre(context, transform, sample.points(), query.tuning.centringSteps);
  const Array<double> radii = computeDistances(transform, sample.points(), centre.data());
  const double softening = getPositiveQuantile(radii, query.tuning.softeningQuantile);
  context.reportProgress("moments", 0.1);
  return Expansion::create(context, data, transform, std::move(centre), softening);
}

Expansion expandNearRow(Context& context, const Dataset& data, const MetricTransform& transform,
                        const MedoidTuning& tuning, std::span<const Candidate> candidates,
                        Index bestRow) {
  const Index size = std::min<Index>(candidates.size(), tuning.clusterSampleRows);
  std::vector<Index> indices{bestRow};
  for (Index i = 0; i < size; ++i)
    indices.push_back(candidates[i * candidates.size() / size].index);
  const Sample sample = data.gather(context, indices);
  const Matrix<double> points = toPoints(transform, sample.points());

  // In many dimensions, a cluster's members are all about equally far from each other.
  Array<double> distances = computeDistances(transform, sample.points(), points.data());
  // The row at the median distance replaces the best one if many more candidates are close to it.
  Index medianRow = 0;
  (distances - getPositiveQuantile(distances, 0.5)).abs().minCoeff(&medianRow);
  const Array<double> alternative =
      computeDistances(transform, sample.points(), &points(medianRow, 0));
  const auto isCloser = [&](double fraction) {
    return tuning.clusterRadius * getPositiveQuantile(alternative, fraction) <
           getPositiveQuantile(distances, fraction);
  };
  if (isCloser(0.1) || isCloser(0.5)) distances = alternative;
  const double radius = tuning.clusterRadius * getPositiveQuantile(distances, 0.1);
  Array<double> sum = Array<double>::Zero(transform.dimensions);
  for (Index i = 0; i <= size; ++i) {
    if (distances[i] <= radius) sum += points.row(i).array();
  }
  Array<double> centre =
      sum / static_cast<double>(std::max<Index>((distances <= radius).count(), 1));
  const double softening =
      getPositiveQuantile(computeDistances(transform, sample.points(), centre.data()), 0.05);
  return Expansion::create(context, data, transform, std::move(centre), softening);
}

}  // namespace exemplars
