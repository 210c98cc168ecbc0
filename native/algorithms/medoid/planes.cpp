#include "algorithms/medoid/planes.h"

namespace exemplars {

// A lower w₀ raises bounds too little to pay for the distances that its term needs.
constexpr double kMinCoincidentWeight = 0.01;

void RowSums::merge(const RowSums& other) {
  energies += other.energies;
  descents += other.descents;
  coincidentWeights += other.coincidentWeights;
  inverseDistanceSums += other.inverseDistanceSums;
  nearest = std::min(nearest, other.nearest);
}

RowSums DistanceRowPass::operator()(const Block& block) const {
  const Index count = anchors.rows(), planeCount = output == Output::kEnergies ? 0 : count;
  RowSums sums{Array<double>::Zero(count), Matrix<double>::Zero(planeCount, transform.dimensions),
               Array<double>::Zero(planeCount), Array<double>::Zero(planeCount)};
  forEachChunk(transform, block, [&](const Chunk& chunk) {
    block.context.throwIfCancelled();
    const PerRow weights = chunk.weights() * (1 / transform.totalWeight);
    for (Index i = 0; i < count; ++i) {
      const double* anchor = anchors.row(i).data();
      const PerRow distances = chunk.distances(anchor);
      sums.energies[i] += (distances * weights).sum();
      if (output == Output::kEnergies) continue;
      const SubgradientSums terms =
          chunk.addSubgradient(anchor, distances, weights, &sums.descents(i, 0));
      sums.coincidentWeights[i] += sumAtMost(distances, 0, weights);
      sums.coincidentWeights[i] -= terms.omittedWeight;
      sums.inverseDistanceSums[i] += terms.inverseDistanceSum;
      if (output == Output::kPlanes || distances.minCoeff() >= sums.nearest.bound) continue;
      for (Index row = 0; row < chunk.size(); ++row) {
        if (weights[row] > 0)
          sums.nearest = std::min(sums.nearest, {chunk.first() + row, distances[row]});
      }
    }
  });
  return sums;
}

void Planes::raiseBounds(const Chunk& chunk, PerRow& bounds) const {
  for (Index i = 0; i < sums.coincidentWeights.size(); ++i) {
    const double* anchor = anchors.row(i).data();
    const double energy = sums.energies[i], coincidentWeight = sums.coincidentWeights[i];
    PerRow decreases = chunk.computeDots(anchor, sums.descents.row(i).data());
    if (coincidentWeight < 0 || coincidentWeight > kMinCoincidentWeight) {
      decreases -= coincidentWeight * chunk.distances(anchor);
    }
    for (Index row = 0; row < chunk.size(); ++row) {
      // A duplicate of the anchor gets no slack, so that the tie-break can prune it.
      const double slack =
          decreases[row] == 0 ? 0 : kBoundSlack * (energy + std::abs(decreases[row]));
      bounds[row] = std::max(bounds[row], energy - decreases[row] - slack);
    }
  }
}

Array<double> Planes::computeBounds(Context& context, const MetricTransform& transform,
                                    const Points& rows) const {
  constexpr Index kChunksPerTask = 8;
  Array<double> bounds(rows.rows);
  context.parallelForRanges(
      rows.rows, kChunksPerTask * Chunk::getOptimalRowCount(transform.dimensions),
      [&](Index first, Index count) {
        forEachChunk(transform, rows.slice(first, count), first, [&](const Chunk& chunk) {
          PerRow raised = PerRow::Zero(chunk.size());
          raiseBounds(chunk, raised);
          bounds.segment(chunk.first(), chunk.size()) = raised;
        });
      });
  return bounds;
}

}  // namespace exemplars
