#include "algorithms/archetypes/qr_simplex.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace exemplars::archetypes {
namespace {

// A dot product below this fraction of the sum of its terms' magnitudes is rounding error.
constexpr double kRoundingTolerance = 1e-15;
// Gram-Schmidt repeats until every overlap is below this fraction of that sum.
constexpr double kOverlapTolerance = 1e-6;
// Each repetition gains 16 digits, and a point of norm 1e60 needs 120.
constexpr int kMaxOrthogonalizations = 8;
// The anchor changes when its weight is below this fraction of the greatest.
constexpr double kMinAnchorWeight = 0.01;
// A squared distance has decreased if it is below this fraction of the previous one.
constexpr double kMinDecrease = 1 - 1e-12;
// Only rounding error or NaN could cycle for longer.
constexpr Index kMaxPivotsPerPoint = 6;

// The sum of the terms, and the sum of their magnitudes, which bounds its rounding error.
template <class Terms>
std::pair<double, double> sumTerms(Index length, const Terms& computeTerms) {
  Lanes sum = Lanes::broadcast(0), magnitude = sum;
  for (Index c = 0; c < length; c += kLanes) {
    const Lanes terms = computeTerms(c);
    sum = sum + terms;
    magnitude = magnitude + abs(terms);
  }
  return {sum.sum(), magnitude.sum()};
}

}  // namespace

void QrSimplexSolver::solve(std::span<const double* const> points, const double* target,
                            std::span<const Vertex> warmStart) {
  points_ = points;
  target_ = target;
  residual_.resize(stride_);
  support_.assign(warmStart.begin(),
                  warmStart.begin() + std::min(std::ssize(warmStart), columns_ + 1));
  std::erase_if(support_, [&](Vertex j) { return !points[j]; });
  if (support_.empty()) support_.push_back(points[0] ? 0 : 1);
  weights_.assign(support_.size(), 1.0 / support_.size());
  isExcluded_.assign(points.size(), false);
  axisCount_ = 0;
  restoreFeasibility();
  for (Index remaining = kMaxPivotsPerPoint * points.size(); remaining > 0; --remaining) {
    const Index entering = findEnteringPoint();
    if (entering < 0) break;
    const double previousDistance = residual_.squaredNorm();
    support_.push_back(static_cast<Vertex>(entering));
    weights_.push_back(0);
    restoreFeasibility();
    // Rounding error can make two points replace each other in a cycle, so a point enters at most
    // once until the distance decreases.
    isExcluded_[entering] = true;
    if (residual_.squaredNorm() < kMinDecrease * previousDistance) {
      isExcluded_.assign(points.size(), false);
    }
  }
}

void QrSimplexSolver::subtractAnchor(const double* row, double* difference) const {
  const double* anchor = points_[support_[0]];
  for (Index c = 0; c < stride_; c += kLanes) {
    (Lanes::load(row + c) - Lanes::load(anchor + c)).store(difference + c);
  }
}

void QrSimplexSolver::orthogonalize(double* vector, Index axisCount, double* coefficients) const {
  std::fill_n(coefficients, axisCount, 0.0);
  bool isOrthogonal = false;
  for (int round = 0; round < kMaxOrthogonalizations && !isOrthogonal; ++round) {
    isOrthogonal = true;
    for (Index t = 0; t < axisCount; ++t) {
      const double* axis = &axes_(t, 0);
      const auto [overlap, magnitude] = sumTerms(
          stride_, [&](Index c) { return Lanes::load(axis + c) * Lanes::load(vector + c); });
      addScaled(vector, -overlap, axis, stride_);
      coefficients[t] += overlap;
      isOrthogonal &= std::abs(overlap) <= kOverlapTolerance * magnitude;
    }
  }
}

// Sets affineWeights_ and residual_ for the nearest point in the affine hull of the support.
void QrSimplexSolver::solveAffine() {
  if (const Index capacity = 2 * support_.size(); axes_.rows() < std::ssize(support_)) {
    axes_.conservativeResize(capacity, stride_);
    factor_.conservativeResize(capacity, capacity);
  }
  while (axisCount_ + 1 < std::ssize(support_)) {
    context_.throwIfCancelled();
    const Index t = axisCount_;
    subtractAnchor(points_[support_[t + 1]], &axes_(t, 0));
    orthogonalize(&axes_(t, 0), t, &factor_(t, 0));
    factor_(t, t) = axes_.row(t).norm();
    if (factor_(t, t) > 0) {
      axes_.row(t) *= 1 / factor_(t, t);
      ++axisCount_;
    } else {
      removeMember(t + 1);
    }
  }
  affineWeights_.resize(support_.size());
  double* edgeWeights = affineWeights_.data() + 1;
  subtractAnchor(target_, residual_.data());
  orthogonalize(residual_.data(), axisCount_, edgeWeights);
  if (axisCount_ == columns_) residual_.setZero();
  affineWeights_[0] = 1;
  for (Index t = axisCount_ - 1; t >= 0; --t) {
    affineWeights_[0] -= edgeWeights[t] /= factor_(t, t);
    for (Index u = 0; u < t; ++u) edgeWeights[u] -= edgeWeights[t] * factor_(t, u);
  }
}

void QrSimplexSolver::removeMember(Index index) {
  support_.erase(support_.begin() + index);
  weights_.erase(weights_.begin() + index);
  axisCount_ = std::clamp<Index>(index - 1, 0, axisCount_);
}

// Wolfe's minor cycle: moves weights_ towards the affine weights, and removes each member whose
// weight reaches zero.
void QrSimplexSolver::restoreFeasibility() {
  for (bool mayChangeAnchor = true;;) {
    solveAffine();
    Index leaving = -1;
    double step = 1;
    for (Index t = 0; t < std::ssize(support_); ++t) {
      if (affineWeights_[t] > 0) continue;
      const double limit = weights_[t] > 0 ? weights_[t] / (weights_[t] - affineWeights_[t]) : 0;
      if (leaving < 0 || limit < step) leaving = t, step = limit;
    }
    if (leaving < 0) {
      weights_ = affineWeights_;
      if (!std::exchange(mayChangeAnchor, false) || !anchorAtHeaviestMember()) return;
      continue;
    }
    for (Index t = 0; t < std::ssize(support_); ++t) {
      weights_[t] += step * (affineWeights_[t] - weights_[t]);
    }
    removeMember(leaving);
    mayChangeAnchor = true;
    anchorAtHeaviestMember();
  }
}

// The anchor's weight is 1 minus the others, which would cancel if it were small. Returns whether
// the anchor changed.
bool QrSimplexSolver::anchorAtHeaviestMember() {
  const Index heaviest = std::ranges::max_element(weights_) - weights_.begin();
  if (!(weights_[0] < kMinAnchorWeight * weights_[heaviest])) return false;
  std::swap(support_[0], support_[heaviest]);
  std::swap(weights_[0], weights_[heaviest]);
  axisCount_ = 0;
  return true;
}

// The point that lies furthest along the residual, or -1 if the solution is optimal.
Index QrSimplexSolver::findEnteringPoint() const {
  const double* anchor = points_[support_[0]];
  Index entering = -1;
  double maxSlope = 0;
  for (Index j = 0; j < std::ssize(points_); ++j) {
    if (!points_[j] || isExcluded_[j]) continue;
    const auto [slope, magnitude] = sumTerms(stride_, [&](Index c) {
      return (Lanes::load(points_[j] + c) - Lanes::load(anchor + c)) *
             Lanes::load(residual_.data() + c);
    });
    if (slope > maxSlope && slope > kRoundingTolerance * magnitude &&
        std::ranges::find(support_, j) == support_.end()) {
      entering = j;
      maxSlope = slope;
    }
  }
  return entering;
}

}  // namespace exemplars::archetypes
