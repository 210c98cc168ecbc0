#include "algorithms/archetypes/profile.h"

#include "algorithms/archetypes/candidates.h"
#include "algorithms/archetypes/row_sample.h"

namespace exemplars::archetypes {
namespace {

// The sample has this many values, within limits on its rows.
constexpr Index kProfileValues = 1 << 19, kMinProfileRows = 1024, kMaxProfileRows = 8192;
// The fraction of an archetype's height over the other archetypes that a dominant row supplies.
constexpr double kMinDominantShare = 0.5;
// It is outlying if it is this many times as far from the mean as any other row in that direction,
// and as the typical row in any direction. Wide rows all meet the first condition.
constexpr double kMinOutlyingRatio = 1.2;
// A row with more of the total weight is a group of its own.
constexpr double kMaxOutlyingWeight = 0.05;

Matrix<double> computePercentiles(Context& context, const Sample& sample,
                                  const Matrix<double>& archetypes) {
  const Index columns = archetypes.cols();
  Matrix<double> percentiles(archetypes.rows(), columns);
  context.parallelFor(archetypes.rows(), [&](Index j, int) {
    const double* archetype = &archetypes(j, 0);
    std::vector<double> sums(columns);
    for (Index i = 0; i < sample.values.rows(); ++i) {
      context.throwIfCancelled();
      const double *row = &sample.values(i, 0), half = 50 * sample.weights[i];
#pragma omp simd
      for (Index c = 0; c < columns; ++c)
        sums[c] += (row[c] < archetype[c] ? half : 0) + (row[c] <= archetype[c] ? half : 0);
    }
    // Two decimals remove the rounding error of the sums.
    for (Index c = 0; c < columns; ++c) percentiles(j, c) = std::round(100 * sums[c]) / 100;
  });
  return percentiles;
}

// The source that supplies most of the archetype's height along `direction`, if it is far from the
// mean, and its own product with `direction`.
std::optional<std::pair<Source, double>> findDominantSource(const Problem& problem,
                                                            const std::vector<Source>& sources,
                                                            const double* archetype,
                                                            const double* direction) {
  const auto& [context, data, scaler, meanScaler, tuning] = problem;
  const Index stride = scaler.stride();
  const Sample sample = data.gather(context, getIndices(sources));
  const Matrix<double> rows = scaler.transform(context, sample.points());
  const double height = dot(direction, direction, stride);
  const double base = dot(archetype, direction, stride) - height;
  for (Index t = 0; t < rows.rows() && height > 0; ++t) {
    const double product = dot(&rows(t, 0), direction, stride);
    if (sources[t].weight * (product - base) >= kMinDominantShare * height && product > 0 &&
        rows.row(t).norm() >= kMinOutlyingRatio &&
        sample.weights[t] <= kMaxOutlyingWeight * scaler.weight) {
      return std::pair(sources[t], product);
    }
  }
  return {};
}

std::vector<DominantRow> findDominantRows(const Problem& problem, const RowSample& sample,
                                          const Model& model) {
  const auto& [context, data, scaler, meanScaler, tuning] = problem;
  const Index k = model.archetypes.rows(), stride = scaler.stride();
  if (k == 1) return {};
  const Matrix<double> archetypes = scaler.transform(context, Points::of(model.archetypes));
  const Matrix<double> directions = computeOutwardDirections(context, archetypes, scaler.columns);
  Matrix<double> rows;
  std::vector<DominantRow> dominantRows;
  std::vector<double> limits;
  for (Index j = 0; j < k; ++j) {
    const auto dominant = findDominantSource(problem, model.solution.fit.sources[j],
                                             &archetypes(j, 0), &directions(j, 0));
    if (!dominant) continue;
    if (rows.size() == 0) rows = scaler.transform(context, sample.points());
    const double limit = dominant->second / kMinOutlyingRatio;
    bool isAlone = true;
    for (Index i = 0; i < rows.rows() && isAlone; ++i) {
      isAlone = sample.weights[i] == 0 || sample.indices[i] == dominant->first.index ||
                dot(&rows(i, 0), &directions(j, 0), stride) <= limit;
    }
    if (!isAlone) continue;
    dominantRows.push_back({j, dominant->first});
    limits.push_back(limit);
  }
  if (sample.isWhole || dominantRows.empty()) return dominantRows;

  // The sample may lack the next row. A pass finds it.
  const RowLists extremes = findExtremeRows(problem, directions, 2);
  std::vector<DominantRow> confirmed;
  for (std::size_t index = 0; index < dominantRows.size(); ++index) {
    const auto& [j, source] = dominantRows[index];
    std::vector<Index> others = getIndices(extremes[j]);
    std::erase(others, source.index);
    rows = scaler.transform(context, data.gather(context, others).points());
    if (others.empty() || dot(rows.data(), &directions(j, 0), stride) <= limits[index])
      confirmed.push_back(dominantRows[index]);
  }
  return confirmed;
}

}  // namespace

Profile computeProfile(Context& context, const Dataset& data, const Model& model,
                       const FitOptions& options) {
  const Index size = std::clamp(kProfileValues / data.columns(), kMinProfileRows, kMaxProfileRows);
  const RowSample sample = drawRowSample(context, data, model.scaler, size, options.seed);
  return {
      computePercentiles(context, sample, model.archetypes),
      findDominantRows({context, data, model.scaler, model.scaler, options.tuning}, sample, model)};
}

}  // namespace exemplars::archetypes
