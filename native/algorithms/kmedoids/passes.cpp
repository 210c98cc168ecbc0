#include "algorithms/kmedoids/passes.h"

#include <numeric>

#include "core/random.h"

namespace exemplars::kmedoids {
namespace {

// Each block prepares every cluster's panel anew, so it needs many rows for each; but each thread
// holds a block and a copy of it.
constexpr Index kRowsPerCluster = 512;
// Each block fills every cell's sample anew, which is cheap only if it keeps few of its rows.
constexpr Index kRowsPerCellDraw = 16;
constexpr Index kMinBlockRows = 4096;
constexpr Index kMaxBlockValues = 1 << 22;

struct Nearest {
  float distance = std::numeric_limits<float>::infinity();
  std::int32_t slot = 0;
};

std::vector<Nearest> findNearestMedoids(const Block& block, const PointTiles& distances,
                                        const Matrix<double>& medoids) {
  std::vector<Nearest> nearest(block.rows);
  const auto visit = [&](const Tile& tile) {
    for (Index target = 0; target < tile.targets; ++target) {
      const Index source = tile.findNearestSource(target);
      const float distance = tile.row(target)[source];
      Nearest& entry = nearest[tile.firstTarget + target];
      if (distance < entry.distance) {
        entry = {distance, static_cast<std::int32_t>(tile.firstSource + source)};
      }
    }
  };
  distances.sweepFrom(block.context, Points::of(medoids), createIndexRange(block.rows), visit);
  return nearest;
}

Index clampBlockRows(Index rowCount, Index columnCount) {
  return std::min(std::max(rowCount, kMinBlockRows), ceilDiv(kMaxBlockValues, columnCount + 16));
}

}  // namespace

Index DrawPass::blockRows(Index columns) const {
  return clampBlockRows(kRowsPerCellDraw * cellCapacity * partition.medoids.rows(), columns);
}

DrawPass::Result DrawPass::operator()(const Block& block) const {
  const auto& [transform, precision, medoids] = partition;
  const PointTiles distances(block.context, transform, block, precision);
  const std::vector<Nearest> nearest = findNearestMedoids(block, distances, medoids);
  Result result{{capacity, 1},
                std::vector(medoids.rows(), PrioritySample<Draw>(cellCapacity, 0)),
                Array<double>::Zero(medoids.rows())};
  Random random(seed, block.first);
  for (Index row = 0; row < block.rows; ++row) {
    const auto [distance, cell] = nearest[row];
    const double weight = block.weight(row), uniform = 1 - random.uniform();
    const double importance = weightFactor * weight * (1 + distanceFactor * distance);
    const Draw draw{block.first + row, cell, weight, importance};
    result.byImportance.offer(draw, importance, uniform);
    if (draw.isInCellSample()) result.byCell[cell].offer(draw, weight, uniform);
    result.cellWeights[cell] += weight;
  }
  return result;
}

void DrawPass::Result::merge(const Result& later) {
  byImportance.merge(later.byImportance);
  for (std::size_t cell = 0; cell < byCell.size(); ++cell) byCell[cell].merge(later.byCell[cell]);
  cellWeights += later.cellWeights;
}

Index RefinePass::blockRows(Index columns) const {
  return clampBlockRows(kRowsPerCluster * partition.medoids.rows(), columns);
}

RefinePass::Result RefinePass::operator()(const Block& block) const {
  const MetricTransform& transform = partition.transform;
  const Index k = partition.medoids.rows(), width = panels.rows() / k;
  const PointTiles distances(block.context, transform, block, partition.precision);
  const std::vector<Nearest> nearest = findNearestMedoids(block, distances, partition.medoids);
  Result result{0, Matrix<double>::Zero(k, kShortlist), std::vector<Candidate>(k * kShortlist),
                Matrix<double>::Zero(k, transform.dimensions), Array<double>::Zero(k)};
  std::vector<Items> clusters(k);
  for (Index row = 0; row < block.rows; ++row) {
    clusters[nearest[row].slot].push_back(row);
    result.loss += block.weight(row) * nearest[row].distance;
  }

  block.context.parallelFor(k, [&](Index slot, int) {
    const Items& members = clusters[slot];
    if (members.empty()) return;
    // Strips finish in any order, so they only store, and the sums below keep the order of the
    // rows.
    std::vector<GroupVector> memberDistances(members.size());
    const auto visit = [&](const Tile& tile) {
      for (Index target = 0; target < tile.targets; ++target) {
        const float* row = tile.row(target);
        GroupVector& distancesOfMember = memberDistances[tile.firstTarget + target] =
            GroupVector::Map(row);
        distancesOfMember[kShortlist] = std::accumulate(row + kShortlist, row + width, 0.0F);
      }
    };
    const Points panel = Points::of(panels).slice(slot * width, width);
    distances.sweepFrom(block.context, panel, members, visit);

    Eigen::Array<double, kGroupSize, 1> lossChanges = decltype(lossChanges)::Zero();
    double centroidWeight = 0;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Index row = block.first + members[i];
      const double weight = block.weight(members[i]);
      const float distance = nearest[members[i]].distance;
      lossChanges += weight * (memberDistances[i] - distance).cast<double>();
      const Candidate candidate{memberDistances[i][kShortlist], row};
      if (candidate.score < result.shortlists[(slot + 1) * kShortlist - 1].score &&
          (candidates.empty() || std::ranges::binary_search(candidates, row))) {
        result.insertCandidate(slot, candidate);
      }
      const double factor = transform.metric->isSquared ? weight
                            : distance > 0              ? weight / distance
                                                        : 0;
      distances.addPoint(members[i], factor, &result.centroidSums(slot, 0));
      centroidWeight += factor;
    }
    result.lossChanges.row(slot) = lossChanges.head<kShortlist>().transpose();
    result.centroidWeights[slot] = centroidWeight;
  });
  return result;
}

void RefinePass::Result::insertCandidate(Index slot, Candidate candidate) {
  Candidate* list = &shortlists[slot * kShortlist];
  Index position = kShortlist;
  for (; position > 0 && candidate.score < list[position - 1].score; --position) {
    if (position < kShortlist) list[position] = list[position - 1];
  }
  if (position < kShortlist) list[position] = candidate;
}

void RefinePass::Result::merge(const Result& later) {
  loss += later.loss;
  lossChanges += later.lossChanges;
  centroidSums += later.centroidSums;
  centroidWeights += later.centroidWeights;
  for (Index i = 0; i < std::ssize(shortlists); ++i)
    insertCandidate(i / kShortlist, later.shortlists[i]);
}

}  // namespace exemplars::kmedoids
