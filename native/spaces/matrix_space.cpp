#include "spaces/matrix_space.h"

#include "core/error.h"
#include "core/summary.h"

namespace exemplars {
namespace {

// A matrix made as 1 − cos, or through |a|² + |b|² − 2a·b in float32, has noise where it should
// have zeros. These count as zero: a share of the row's largest value, and an absolute amount.
constexpr double kDiagonalNoise = 1e-2;
constexpr double kNegativeNoise = 1e-6;

}  // namespace

MatrixSpace::MatrixSpace(const Points& matrix, Storage storage)
    : Space({matrix.rows, matrix.weights, computeTotalWeight(matrix.weights, matrix.rows), false,
             false}),
      matrix_(matrix),
      storage_(storage) {}

double MatrixSpace::computeRow(Context&, Index from, double* out) const {
  auto distances = Array<double>::Map(out, size());
  // Cells [begin, end) are stored in row `from`, and the others in column `from`.
  const Index begin = storage_ == Storage::kUpper ? from : 0;
  const Index end = storage_ == Storage::kLower ? from + 1 : size();
  for (Index to = 0; to < begin; ++to) out[to] = matrix_.at(to, from);
  matrix_.slice(from, 1).visit(
      [&](auto values) { std::copy_n(values.data() + begin, end - begin, out + begin); });
  for (Index to = end; to < size(); ++to) out[to] = matrix_.at(to, from);
  double energy = computeWeightedMean(out);
  if (!(energy <= kMaxValue) || distances.minCoeff() < 0) {
    for (Index to = 0; to < size(); ++to) out[to] = readValidated(from, to);
    energy = computeWeightedMean(out);
  }
  validateDiagonal(from);
  return energy;
}

double MatrixSpace::computeColumn(Context&, Index to, double* out) const {
  validateDiagonal(to);
  for (Index from = 0; from < size(); ++from) out[from] = readValidated(from, to);
  return computeWeightedMean(out);
}

void MatrixSpace::computePartialRow(Context&, Index from, std::span<const Index> targets,
                                    double* out) const {
  validateDiagonal(from);
  const bool isGathered = storage_ == Storage::kFull && !isEncoded(matrix_.dtype);
  if (isGathered) {
    // Without a branch on each value, the cache misses overlap.
    matrix_.slice(from, 1).visit([&](auto values) {
      for (std::size_t i = 0; i < targets.size(); ++i) out[i] = values.data()[targets[i]];
    });
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (!(isGathered && out[i] >= 0 && out[i] <= kMaxValue))
      out[i] = readValidated(from, targets[i]);
  }
}

double MatrixSpace::readValidated(Index from, Index to) const {
  if (storage_ != Storage::kFull && (storage_ == Storage::kLower) == (from < to))
    std::swap(from, to);
  const double distance = matrix_.at(from, to);
  if (distance >= 0 && distance <= kMaxValue) return distance;
  if (distance < 0 && distance > -kNegativeNoise) return 0;
  if (distance == kInfinity && allowsInfinity_) return distance;
  throw Error(getRangeErrorCode(distance),
              "points: row " + formatNumber(from) + ", column " + formatNumber(to) + " is " +
                  formatNumber(distance) + "; expected a distance " +
                  (distance < 0 ? "of at least 0" : "from 0 to " + formatNumber(kMaxValue)));
}

void MatrixSpace::validateDiagonal(Index item) const {
  const double own = readValidated(item, item);
  if (own == 0) return;
  // No rounding noise comes to exactly 1.
  for (Index to = 0; to < size() && own != 1; ++to) {
    const double distance = readValidated(item, to);
    if (own <= kDiagonalNoise * distance && distance < kInfinity) return;
  }
  throw Error("ERR_NOT_DISTANCES",
              "points: row " + formatNumber(item) + ", column " + formatNumber(item) + " is " +
                  formatNumber(own) +
                  "; expected 0 on the diagonal (this looks like a matrix of similarities)");
}

}  // namespace exemplars
