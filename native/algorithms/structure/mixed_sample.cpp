#include "algorithms/structure/mixed_sample.h"

#include <cmath>

#include "core/stratified_sample.h"

namespace exemplars::structure {
namespace {

// A discrete column has at most this many distinct values, and at most one for every two rows.
constexpr Index kMaxLevelCount = 64;
// The rows that are tried as the source of a missing number.
constexpr Index kDonorCount = 96;
// A row lands near its donor, so at its full weight it would make noise look clustered.
constexpr double kImputedWeight = 0.3;
// Standard deviations differ much if one is this many times another.
constexpr double kMinDeviationRatio = 4;

// The distinct finite values of column c in ascending order, or none if it is not discrete.
Column findLevels(const Matrix<double>& rows, Index c) {
  const Index maxCount = std::min(kMaxLevelCount, rows.rows() / 2);
  Column levels;
  for (Index i = 0; i < rows.rows(); ++i) {
    const double value = rows(i, c);
    if (!std::isfinite(value)) continue;
    const auto next = std::ranges::lower_bound(levels, value);
    if (next != levels.end() && *next == value) continue;
    if (std::ssize(levels) == maxCount) return {};
    levels.insert(next, value);
  }
  return levels;
}

// The lower median of the gaps between `levels`, or 0 if there is none.
double findStep(Column levels) {
  if (levels.size() < 2) return 0;
  for (std::size_t i = 0; i + 1 < levels.size(); ++i) levels[i] = levels[i + 1] - levels[i];
  levels.pop_back();
  std::ranges::sort(levels);
  return levels[(levels.size() - 1) / 2];
}

// Adds `indicator` to `codes` as the new code `code`, unless some row has both.
bool mergeIndicator(Column& codes, const Column& indicator, double code) {
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes[i] > 0 && indicator[i] > 0) return false;
  }
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (indicator[i] > 0) codes[i] = code;
  }
  return true;
}

// Random draws add no association between columns.
void imputeCategory(Column& codes, Random& random) {
  Column present = codes;
  std::erase_if(present, [](double code) { return std::isnan(code); });
  for (double& code : codes) {
    if (std::isnan(code)) code = present.empty() ? 0 : present[random.below(present.size())];
  }
}

// Copies of a few values would make a column discrete, so it is set to 0.
void clearSparseColumns(Matrix<double>& rows) {
  const Index size = rows.rows();
  for (Index c = 0; c < rows.cols(); ++c) {
    Index presentCount = 0;
    for (Index i = 0; i < size; ++i) presentCount += !std::isnan(rows(i, c));
    if (2 * presentCount >= std::min(size, kDonorCount)) continue;
    for (Index i = 0; i < size; ++i) rows(i, c) = 0;
  }
}

// Copies each missing cell from a near row that has it. A constant would form a dense group.
void imputeNumbers(Context& context, Sample& numbers, Random& random) {
  Matrix<double>& rows = numbers.values;
  clearSparseColumns(rows);
  const Matrix<double> original = rows;
  const Index columns = rows.cols();
  for (Index i = 0; i < rows.rows(); ++i) {
    context.throwIfCancelled();
    const std::span row(&original.coeffRef(i, 0), columns);
    if (std::ranges::none_of(row, [](double value) { return std::isnan(value); })) continue;
    numbers.weights[i] *= kImputedWeight;
    std::vector<Index> donors = drawStratified(rows.rows(), kDonorCount, random);
    random.shuffle(donors);
    Column nearest(columns, kInfinity);
    for (const Index donor : donors) {
      double sum = 0, sharedCount = 0;
      for (Index c = 0; c < columns; ++c) {
        const double gap = std::abs(original(donor, c) - row[c]);
        sum += std::isnan(gap) ? 0 : gap;
        sharedCount += !std::isnan(gap);
      }
      const double distance =
          sharedCount > 0 ? sum / sharedCount : std::numeric_limits<double>::max();
      for (Index c = 0; c < columns; ++c) {
        if (!std::isnan(row[c]) || std::isnan(original(donor, c)) || distance >= nearest[c])
          continue;
        nearest[c] = distance;
        rows(i, c) = original(donor, c);
      }
    }
  }
}

}  // namespace

MixedSample splitColumns(Context& context, const Sample& rows,
                         const std::vector<bool>& isCategorical, Random& random) {
  const Index size = rows.values.rows();
  context.reserveMemory(24.0 * rows.values.size(), "the test for clusters");
  MixedSample mixed;
  std::vector<std::pair<Index, double>> numeric;  // A column and its step.
  Index lastIndicator = -2;
  for (Index c = 0; c < rows.values.cols(); ++c) {
    context.throwIfCancelled();
    const Column levels = isCategorical[c] ? Column{} : findLevels(rows.values, c);
    if (!isCategorical[c] && levels.size() != 2) {
      numeric.emplace_back(c, findStep(levels));
      mixed.isDiscrete.push_back(levels.size() > 2);
      continue;
    }
    Column codes(size);
    for (Index i = 0; i < size; ++i) {
      const double value = rows.values(i, c);
      codes[i] = isCategorical[c] || std::isnan(value) ? value : value == levels[1];
    }
    const bool isMerged = !isCategorical[c] && lastIndicator == c - 1 &&
                          mergeIndicator(mixed.categories.back(), codes, c + 1.0);
    if (!isMerged) mixed.categories.push_back(std::move(codes));
    if (!isCategorical[c]) lastIndicator = c;
  }
  for (Column& codes : mixed.categories) imputeCategory(codes, random);

  mixed.numbers = {Matrix<double>(size, numeric.size()), rows.weights};
  bool hasMissing = false;
  for (Index i = 0; i < size; ++i) {
    context.throwIfCancelled();
    for (Index j = 0; j < std::ssize(numeric); ++j) {
      const auto [c, step] = numeric[j];
      hasMissing |= std::isnan(rows.values(i, c));
      mixed.numbers.values(i, j) =
          rows.values(i, c) + (step > 0 ? step * (random.uniform() - 0.5) : 0);
    }
  }
  if (hasMissing) imputeNumbers(context, mixed.numbers, random);
  return mixed;
}

bool equalizeDeviations(Matrix<double>& rows) {
  const Index size = rows.rows(), columns = rows.cols();
  // The sums are relative to the first row and the greatest offset, so that they cannot overflow.
  Column units(columns, std::numeric_limits<double>::min()), sums(columns), deviations(columns);
  for (Index i = 0; i < size; ++i) {
    for (Index c = 0; c < columns; ++c)
      units[c] = std::max(units[c], std::abs(rows(i, c) - rows(0, c)));
  }
  for (Index i = 0; i < size; ++i) {
    for (Index c = 0; c < columns; ++c) {
      const double offset = (rows(i, c) - rows(0, c)) / units[c];
      sums[c] += offset;
      deviations[c] += offset * offset;
    }
  }
  double lowest = kInfinity, highest = 0;
  for (Index c = 0; c < columns; ++c) {
    deviations[c] = units[c] * std::sqrt(deviations[c] / size - std::pow(sums[c] / size, 2));
    if (!(deviations[c] > 0)) continue;
    lowest = std::min(lowest, deviations[c]);
    highest = std::max(highest, deviations[c]);
  }
  if (highest < kMinDeviationRatio * lowest) return false;
  for (Index i = 0; i < size; ++i) {
    for (Index c = 0; c < columns; ++c)
      rows(i, c) = deviations[c] > 0 ? rows(i, c) / deviations[c] : 0;
  }
  return true;
}

}  // namespace exemplars::structure
