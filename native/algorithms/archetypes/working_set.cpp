#include "algorithms/archetypes/working_set.h"

#include <algorithm>
#include <numeric>

#include "algorithms/archetypes/qr_simplex.h"

namespace exemplars::archetypes {
namespace {

// More tasks balance more threads, and each adds a partial result to merge.
constexpr Index kMaxTasks = 32;
// The minimum of rows times archetypes in a task: about 100 µs.
constexpr Index kMinTaskWork = 18000;
// Fewer rows leave the SIMD lanes of a batch empty (see batch.h).
constexpr Index kMinTaskRows = 5 * kTileRows;

// Loads the rows at set.indices, and calls onWeight(position, weight) for each.
template <class OnWeight>
void loadRows(const Problem& problem, WorkingSet& set, const OnWeight& onWeight) {
  const auto& [context, data, scaler, meanScaler, tuning] = problem;
  const Index size = set.indices.size(), step = ceilDiv(kGatherValues, scaler.stride());
  context.reserveMemory(8.0 * size * scaler.stride(), "the rows that archetypes are fitted to");
  set.tuning = &tuning;
  set.columns = scaler.columns;
  set.rows.resize(size, scaler.stride());
  for (Index first = 0; first < size; first += step) {
    const Index count = std::min(step, size - first);
    const Sample sample = data.gather(context, std::span(set.indices).subspan(first, count));
    scaler.transform(sample.points(), &set.rows(first, 0));
    for (Index i = 0; i < count; ++i) onWeight(first + i, sample.points().weight(i));
  }
}

}  // namespace

WorkingSet WorkingSet::loadAll(const Problem& problem) {
  WorkingSet set;
  set.isWhole = true;
  set.indices.resize(problem.data.rows());
  set.weights.resize(problem.data.rows());
  std::iota(set.indices.begin(), set.indices.end(), 0);
  loadRows(problem, set,
           [&](Index i, double weight) { set.weights[i] = weight / problem.scaler.weight; });
  // A row of weight 0 must not become a source.
  Index count = 0;
  for (Index i = 0; i < set.size(); ++i) {
    if (!(set.weights[i] > 0)) continue;
    if (count < i) set.rows.row(count) = set.rows.row(i);
    set.indices[count] = i;
    set.weights[count++] = set.weights[i];
  }
  if (count == 0) throw createInputChangedError();
  set.rows.conservativeResize(count, Eigen::NoChange);
  set.indices.resize(count);
  set.weights.resize(count);
  set.lossRows = count;
  set.squaredNorms = set.rows.rowwise().squaredNorm();
  return set;
}

WorkingSet WorkingSet::loadMembers(const Problem& problem, Members members) {
  WorkingSet set;
  std::ranges::stable_sort(members, {}, &Source::index);
  Members merged;
  for (const Source& member : members) {
    if (merged.empty() || merged.back().index != member.index) merged.push_back({member.index, 0});
    merged.back().weight += member.weight;
  }
  const auto candidates =
      std::ranges::stable_partition(merged, [](const Source& member) { return member.weight > 0; });
  set.lossRows = candidates.begin() - merged.begin();
  for (const auto& [index, weight] : merged) {
    set.indices.push_back(index);
    set.weights.push_back(weight);
  }
  loadRows(problem, set, [](Index, double) {});
  set.squaredNorms = set.rows.rowwise().squaredNorm();
  return set;
}

WorkingSet WorkingSet::reduceColumns(Context& context) const {
  context.reserveMemory(8.0 * size() * (rows.cols() + 2 * size()), "the Gram matrix of the rows");
  Matrix<double> gram(size(), roundUp(size(), kTileRows));
  context.parallelForRanges(size(), kTileRows, [&](Index column, Index columnCount) {
    const PackedVectors vectors(rows.middleRows(column, columnCount), columns);
    forEachTile(context, column, size() - column, [&](Index first, Index count) {
      vectors.multiply(&rows(first, 0), count, &gram(first, column), gram.cols());
    });
  });
  // The shift keeps the pivots of dependent rows far above their rounding error.
  const double shift = kGramResolution * squaredNorms.maxCoeff();
  Matrix<double> factor = Matrix<double>::Zero(size(), padToLanes(size()));
  for (Index j = 0; j < size(); ++j) {
    context.throwIfCancelled();
    const auto computeEntry = [&](Index i) {
      return gram(i, j) - dot(&factor(i, 0), &factor(j, 0), padToLanes(j));
    };
    const double pivot = std::sqrt(std::max(computeEntry(j), 0.0) + shift);
    for (Index i = j + 1; i < size(); ++i) factor(i, j) = computeEntry(i) / pivot;
    factor(j, j) = pivot;
  }
  return {tuning,  size(),  isWhole,           lossRows,
          indices, weights, std::move(factor), squaredNorms + shift};
}

Index WorkingSet::findPosition(Index index) const {
  if (index < size() && indices[index] == index) return index;
  const auto middle = indices.begin() + lossRows;
  auto match = std::lower_bound(indices.begin(), middle, index);
  if (match == middle || *match != index) match = std::lower_bound(middle, indices.end(), index);
  if (match == indices.end() || *match != index) throw createInputChangedError();
  return match - indices.begin();
}

void WorkingSet::setArchetype(Fit& fit, Index j, Index position) const {
  if (j == fit.size()) {
    fit.archetypes.conservativeResize(j + 1, rows.cols());
    fit.sources.emplace_back();
  }
  fit.archetypes.row(j) = rows.row(position);
  fit.sources[j] = {{indices[position], 1}};
}

void WorkingSet::mixSources(Fit& fit) const {
  fit.archetypes.setZero(fit.size(), rows.cols());
  for (Index j = 0; j < fit.size(); ++j) {
    for (const auto& [index, weight] : fit.sources[j])
      addScaled(&fit.archetypes(j, 0), weight, &rows(findPosition(index), 0), rows.cols());
  }
}

Index WorkingSet::getTaskRows(Index rowCount, Index k) const {
  const Index minRows = std::max({kMinTaskWork / (k + columns), 4 * k, kMinTaskRows});
  return roundUp(ceilDiv(rowCount, std::clamp<Index>(rowCount / minRows, 1, kMaxTasks)), kTileRows);
}

}  // namespace exemplars::archetypes
