// Validates that the arrays of a deserialized pass have the shapes that its loops assume, for rows
// of `d` columns. A pass in passes.h without an overload here does not compile.
#pragma once

#include "algorithms/medoid/gram.h"
#include "distributed/passes.h"

// Both throw ERR_BAD_MESSAGE, quoting their first argument.
#define EXEMPLARS_EXPECT(condition) \
  ((condition) ? void() : throwBadMessage(MessageType::kTask, #condition, "is false"))
#define EXEMPLARS_EXPECT_SHAPE(array, ...) \
  assertShape(MessageType::kTask, #array, {(array).rows(), (array).cols()}, {__VA_ARGS__})

namespace exemplars {

using linear_algebra::padToLanes;

inline void validateShape(const MetricTransform& transform, Index d) {
  EXEMPLARS_EXPECT(transform.metric.index < kMetricEntries.size());
  const bool isSphere = transform.metric->mapping == PointMapping::kSphere;
  EXEMPLARS_EXPECT(!isSphere || d == 2);
  EXEMPLARS_EXPECT_SHAPE(transform.centre, isSphere ? 3 : d);
  EXEMPLARS_EXPECT_SHAPE(transform.centreResidue, transform.centre.size());
  EXEMPLARS_EXPECT(transform.dimensions == transform.centre.size());
}

// One or more transformed points.
#define EXEMPLARS_EXPECT_POINTS(array, transform) \
  EXEMPLARS_EXPECT_SHAPE(array, std::max<Index>((array).rows(), 1), (transform).dimensions)

inline void validateShape(const SummaryPass&, Index) {}
inline void validateShape(const PointSumPass& pass, Index d) { validateShape(pass.transform, d); }

// Medoids

inline void validateShape(const NearestMeanPass& pass, Index d) {
  validateShape(pass.transform, d);
  EXEMPLARS_EXPECT(std::ranges::is_sorted(pass.candidates) && pass.top > 0);
}

inline void validateShape(const MomentPass& pass, Index d) {
  validateShape(pass.transform, d);
  EXEMPLARS_EXPECT_SHAPE(pass.centre, pass.transform.dimensions);
}

inline void validateShape(const DistanceRowPass& pass, Index d) {
  validateShape(pass.transform, d);
  EXEMPLARS_EXPECT_POINTS(pass.anchors, pass.transform);
}

inline void validateShape(const TilePass& pass, Index d) {
  validateShape(pass.transform, d);
  EXEMPLARS_EXPECT_SHAPE(pass.rows, pass.rows.rows(), d);
}

inline void validateShape(const Expansion& expansion, Index d) {
  EXEMPLARS_EXPECT_SHAPE(expansion.centre, d);
  EXEMPLARS_EXPECT_SHAPE(expansion.moments.descent, d);
  EXEMPLARS_EXPECT_SHAPE(expansion.moments.m1, d);
  EXEMPLARS_EXPECT_SHAPE(expansion.moments.m3, d);
  EXEMPLARS_EXPECT_SHAPE(expansion.moments.gram, d, getGramStride(d));
}

inline void validateShape(const Planes& planes, Index d) {
  const Index count = planes.sums.coincidentWeights.size();
  EXEMPLARS_EXPECT_SHAPE(planes.anchors, std::max(planes.anchors.rows(), count), d);
  EXEMPLARS_EXPECT_SHAPE(planes.sums.descents, count, d);
  EXEMPLARS_EXPECT(planes.sums.energies.size() >= count);
}

inline void validateShape(const ShortlistPass& pass, Index d) {
  validateShape(pass.transform, d);
  EXEMPLARS_EXPECT(std::ranges::is_sorted(pass.candidates) && pass.capacity > 0);
  if (pass.expansion) validateShape(*pass.expansion, pass.transform.dimensions);
  for (const Planes& planes : pass.planes) validateShape(planes, pass.transform.dimensions);
}

// Coresets and archetypes

inline void validateShape(const Standardizer& scaler, Index d) {
  EXEMPLARS_EXPECT(scaler.columns == d);
  EXEMPLARS_EXPECT_SHAPE(scaler.centre, padToLanes(d));
  EXEMPLARS_EXPECT_SHAPE(scaler.factor, scaler.stride());
}

inline void validateShape(const linear_algebra::PackedVectors& vectors, Index count, Index d) {
  EXEMPLARS_EXPECT(vectors.count == count);
  EXEMPLARS_EXPECT_SHAPE(vectors.transposed, d, padToLanes(count));
}

inline void validateShape(const coreset::Centres& centres, Index d) {
  const Index k = centres.rows.rows();
  if (k == 0) return;
  EXEMPLARS_EXPECT_SHAPE(centres.rows, k, padToLanes(d));
  EXEMPLARS_EXPECT_SHAPE(centres.squaredNorms, k);
  validateShape(centres.vectors, k, d);
}

inline void validateShape(const coreset::ClusterPass& pass, Index d) {
  validateShape(pass.scaler, d);
  validateShape(pass.centres, d);
  EXEMPLARS_EXPECT(pass.centres.rows.rows() > 0);
}

inline void validateShape(const coreset::DrawPass& pass, Index d) {
  const auto& centres = pass.importance.centres;
  validateShape(pass.scaler, d);
  validateShape(centres, d);
  EXEMPLARS_EXPECT_SHAPE(pass.importance.base, std::max<Index>(centres.rows.rows(), 1));
}

inline void validateShape(const archetypes::ExtremeQuery& query, Index d) {
  const Index k = query.directions.count;
  EXEMPLARS_EXPECT(k >= 0 && k <= query.thresholds.size() && query.capacity > 0);
  EXEMPLARS_EXPECT_SHAPE(query.thresholds, padToLanes(k));
  validateShape(query.directions, k, d);
}

inline void validateShape(const archetypes::EvaluationPass& pass, Index d) {
  const Index k = pass.hull.size();
  EXEMPLARS_EXPECT(k > 0 && k <= archetypes::kMaxVertices);
  EXEMPLARS_EXPECT(pass.sampleSize >= 0 && pass.furthestSize >= 0);
  EXEMPLARS_EXPECT_SHAPE(pass.hull.vertices, k, padToLanes(d));
  EXEMPLARS_EXPECT_SHAPE(pass.hull.gram, k + 1, archetypes::padToGroups(k));
  validateShape(pass.hull.vectors, k, d);
  validateShape(pass.scaler, d);
  if (pass.query.capacity != 0 || pass.query.directions.count != 0) validateShape(pass.query, d);
}

inline void validateShape(const archetypes::ExtremesPass& pass, Index d) {
  validateShape(pass.scaler, d);
  validateShape(pass.query, d);
}

inline void validateShape(const archetypes::NearestRowsPass& pass, Index d) {
  validateShape(pass.scaler, d);
  validateShape(pass.query, d + 1);
}

// k-medoids

inline void validateShape(const kmedoids::Partition& partition, Index d) {
  validateShape(partition.transform, d);
  EXEMPLARS_EXPECT_POINTS(partition.medoids, partition.transform);
}

inline void validateShape(const kmedoids::DrawPass& pass, Index d) {
  validateShape(pass.partition, d);
  EXEMPLARS_EXPECT(pass.capacity > 0 && pass.cellCapacity > 0);
}

inline void validateShape(const kmedoids::RefinePass& pass, Index d) {
  validateShape(pass.partition, d);
  EXEMPLARS_EXPECT_POINTS(pass.panels, pass.partition.transform);
  const Index panelWidth = pass.panels.rows() / pass.partition.medoids.rows();
  EXEMPLARS_EXPECT(panelWidth > pass.kShortlist && panelWidth <= tiles::kTileSources);
  EXEMPLARS_EXPECT(std::ranges::is_sorted(pass.candidates));
}

inline void validateShape(const kmedoids::NearestCandidatePass& pass, Index d) {
  validateShape(pass.transform, d);
  EXEMPLARS_EXPECT_POINTS(pass.points, pass.transform);
  EXEMPLARS_EXPECT(std::ranges::is_sorted(pass.candidates));
}

inline void validateShape(const kmedoids::ScorePass& pass, Index d) {
  validateShape(pass.transform, d);
  EXEMPLARS_EXPECT_POINTS(pass.medoids, pass.transform);
}

}  // namespace exemplars
