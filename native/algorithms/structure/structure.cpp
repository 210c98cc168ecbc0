#include "algorithms/structure/structure.h"

#include "algorithms/structure/association.h"
#include "algorithms/structure/geometry.h"
#include "core/function_ref.h"
#include "core/median.h"
#include "spaces/items/dtw_space.h"
#include "spaces/items/table_space.h"
#include "spaces/point_space.h"

namespace exemplars::structure {
namespace {

constexpr Index kSampleRows = 1000;
// Distances alone cannot tell clusters from the values of independent categories, unless the
// silhouette is this high, and a least distance that repeats is this far below the median.
constexpr double kMinConclusiveSilhouette = 0.7, kMinConclusiveDistanceRatio = 5;
// The test of standardized columns is stricter, so that it adds few false positives.
constexpr double kMaxRetestValleyRatio = 0.75;

enum class NumberKind { kDirections, kOwnUnits, kNormalizedUnits };

Verdict toVerdict(bool hasClusters) { return hasClusters ? Verdict::kClusters : Verdict::kNoise; }

Verdict judgeNumbers(Context& context, Sample numbers, NumberKind kind, Index k, Random& random) {
  if (numbers.values.cols() < (kind == NumberKind::kDirections ? 2 : 1)) return Verdict::kNoise;
  if (kind == NumberKind::kDirections) flattenSphere(numbers.values);
  if (findGroupsInRows(context, numbers, k, random)) return Verdict::kClusters;
  return kind == NumberKind::kOwnUnits && equalizeDeviations(numbers.values) &&
                 findGroupsInRows(context, std::move(numbers), k, random, kMaxRetestValleyRatio)
             ? Verdict::kClustersIfStandardized
             : Verdict::kNoise;
}

// `findGroups` tests the rows as the metric sees them, with the gaps of their discrete columns.
Verdict judgeColumns(Context& context, const MixedSample& sample, NumberKind kind, Index k,
                     Random& random, FunctionRef<bool()> findGroups) {
  const Verdict verdict = judgeNumbers(context, sample.numbers, kind, k, random);
  if (verdict != Verdict::kNoise) return verdict;
  const bool hasCategories = !sample.categories.empty();
  const bool hasDiscrete = std::ranges::count(sample.isDiscrete, true) > 0;
  if (!(hasCategories || hasDiscrete) || !findGroups()) return Verdict::kNoise;
  if (sample.categories.size() + sample.isDiscrete.size() == 1) return Verdict::kUnknown;
  if (hasCategories && hasAssociatedColumns(context, sample, false, random))
    return Verdict::kClusters;
  // Either a few repeated points, or one correlated cloud that was rounded.
  return hasDiscrete && hasAssociatedColumns(context, sample, true, random) ? Verdict::kUnknown
                                                                            : Verdict::kNoise;
}

Verdict judgeTable(Context& context, const TableSpace& space, ItemList items, Index k,
                   Random& random) {
  const Table& table = space.table();
  Sample rows{Matrix<double>(items.size(), table.columns.size()), gatherWeights(space, items)};
  std::vector<bool> isCategorical;
  for (Index c = 0; c < rows.values.cols(); ++c) {
    const TableColumn& column = table.columns[c];
    isCategorical.push_back(column.isCategorical);
    for (Index i = 0; i < rows.values.rows(); ++i)
      rows.values(i, c) = column.values[items[i]] * (column.isCategorical ? 1 : column.scale);
  }
  // Gower's distance has a factor of 1.
  const NumberKind kind = table.factor > 1 ? NumberKind::kOwnUnits : NumberKind::kNormalizedUnits;
  return judgeColumns(
      context, splitColumns(context, rows, isCategorical, random), kind, k, random, [&] {
        return findGroupsInDistances(
            context, computeLandmarkDistances(context, space, items, random), k, random);
      });
}

// The shuffled sets keep their sizes, so groups of sizes need a test of their own.
Verdict judgeSetSizes(Context& context, const SetSpace& space, ItemList items, Index k,
                      Random& random) {
  Sample sizes{Matrix<double>(items.size(), 1), gatherWeights(space, items)};
  for (Index i = 0; i < sizes.values.rows(); ++i) {
    context.throwIfCancelled();
    std::vector<Symbol> tokens;
    space.appendTokens(items[i], tokens);
    sizes.values(i, 0) = static_cast<double>(tokens.size());
  }
  return judgeNumbers(context, splitColumns(context, sizes, {false}, random).numbers,
                      NumberKind::kNormalizedUnits, k, random);
}

// False if the least distance is a step of a coarse lattice.
bool hasFineDistances(const Matrix<double>& distances) {
  Array<double> positive(distances.size());
  double least = kInfinity;
  for (Index i = 0; i < positive.size(); ++i) {
    const double distance = distances.data()[i];
    positive[i] = distance > 0 ? distance : std::nan("");
    if (distance > 0) least = std::min(least, distance);
  }
  // A pair of landmarks appears twice.
  return std::count(positive.data(), positive.data() + positive.size(), least) <= 2 ||
         median(positive) >= kMinConclusiveDistanceRatio * least;
}

}  // namespace

Verdict judgeStructure(Context& context, const Space& space, const FitSummary& fit) {
  Random random(fit.seed);
  const std::vector<Index> items =
      drawItems(space.size(), space.traits().weights, kSampleRows, random);
  if (const auto* table = dynamic_cast<const TableSpace*>(&space))
    return judgeTable(context, *table, items, fit.k, random);
  const Sample distances = computeLandmarkDistances(context, space, items, random);
  if (!findGroupsInDistances(context, distances, fit.k, random)) return Verdict::kNoise;
  if (const auto* sets = dynamic_cast<const SetSpace*>(&space)) {
    return hasAssociatedTokens(context, *sets, random)
               ? Verdict::kClusters
               : judgeSetSizes(context, *sets, items, fit.k, random);
  }
  const bool hasNoCategories = dynamic_cast<const DtwSpace*>(&space) != nullptr;
  const bool isConclusive = hasFineDistances(distances.values) &&
                            (hasNoCategories || fit.silhouette >= kMinConclusiveSilhouette);
  return isConclusive ? Verdict::kClusters : Verdict::kUnknown;
}

Verdict judgeStructure(Context& context, const Dataset& data, Metric metric,
                       const FitSummary& fit) {
  Random random(fit.seed);
  const double* weights = data.inMemory() ? data.inMemory()->weights : nullptr;
  Sample rows = data.gather(context, drawItems(data.rows(), weights, kSampleRows, random));
  // Rows that are read in passes may have had their weight outside the sample.
  if (!(rows.weights.maxCoeff() > 0)) return Verdict::kUnknown;
  const bool hasCodes = metric->mapping == PointMapping::kIdentity;
  const auto findGroups = [&] {
    if (hasCodes) {
      const auto transform = MetricTransform::fit(context, MemoryDataset(rows.points()), metric);
      const PointSpace space(context, transform, rows.points());
      const auto items = drawItems(space.size(), rows.weights.data(), kSampleRows, random);
      return findGroupsInDistances(context, computeLandmarkDistances(context, space, items, random),
                                   fit.k, random);
    }
    if (metric->mapping == PointMapping::kSphere)
      rows.values = mapToSphere(context, metric, rows.points());
    if (metric->isOnUnitSphere()) flattenSphere(rows.values);
    return findGroupsInRows(context, rows, fit.k, random);
  };
  if (metric->mapping == PointMapping::kSphere) return toVerdict(findGroups());
  const std::vector<bool> isCategorical(rows.values.cols(), hasCodes);
  const NumberKind kind =
      metric->isOnUnitSphere() ? NumberKind::kDirections : NumberKind::kOwnUnits;
  return judgeColumns(context, splitColumns(context, rows, isCategorical, random), kind, fit.k,
                      random, findGroups);
}

}  // namespace exemplars::structure
