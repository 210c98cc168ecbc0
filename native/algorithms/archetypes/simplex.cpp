#include "algorithms/archetypes/simplex.h"

#include <algorithm>
#include <cmath>

#include "algorithms/archetypes/argmin.h"

namespace exemplars::archetypes {
namespace {

// A slope below this fraction of the products that it is computed from is rounding error.
constexpr double kSlopeTolerance = 2e-15;
// Only rounding error or NaN could cycle for longer.
constexpr Index kMaxIterationsPerPoint = 6;
// Weights are stored in steps of two vectors, which hold most supports whole.
constexpr Index kWeightStep = 2 * kLanes;

}  // namespace

template <int kGroup>
class SimplexSolver::Kernel {
 public:
  Kernel(SimplexSolver& solver, const Gram& gram, const double* products)
      : s_(solver),
        gram_(gram),
        products_(products),
        width_(kGroup < 4 ? kGroup * kLanes : padToGroups(gram.size)) {}

  Index solve(std::span<const Vertex> warmStart) {
    if (warmStart.empty()) {
      setAnchor(findNearestPoint());
    } else {
      restoreSupport(warmStart);
    }
    for (Index remaining = kMaxIterationsPerPoint * gram_.size; remaining > 0; --remaining) {
      const Index entering = findEnteringPoint();
      if (entering >= gram_.size || !isDescentDirection(entering) || !addMember(entering)) break;
      if (!isFeasible()) restoreFeasibility();
    }
    storeWeights();
    return size_;
  }

 private:
  double* slopes(Index level) { return s_.slopes_.data() + level * s_.width_; }
  double* heights(Index level) { return s_.heights_.data() + level * s_.width_; }
  double* axis(Index level) { return s_.axes_.data() + level * s_.width_; }
  double* affine(Index level) { return s_.affine_.data() + level * s_.capacity_; }
  double* axisWeights(Index level) { return s_.axisWeights_.data() + level * s_.capacity_; }
  double squaredNorm(Index j) const { return gram_.squaredNorms[j]; }

  Index findNearestPoint() const {
    const Minimum nearest = findMinimum(width_, [&](Index j) {
      const Lanes product = Lanes::load(products_ + j);
      return Lanes::load(gram_.squaredNorms + j) - product - product;
    });
    return nearest.index < gram_.size ? nearest.index : 0;
  }

  // The point that would reduce the distance most if weights could be negative.
  Index findEnteringPoint() {
    const double *slope = slopes(size_ - 1), *height = heights(size_ - 1);
    const Lanes anchorNorm = Lanes::broadcast(squaredNorm(s_.support_[0]));
    const Minimum best = findMinimum(width_, [&](Index j) {
      const Lanes negativeSlope = min(Lanes::load(slope + j), Lanes::broadcast(0));
      const Lanes minHeight =
          Lanes::broadcast(kHeightTolerance) * (Lanes::load(gram_.squaredNorms + j) + anchorNorm);
      const Lanes pointHeight = Lanes::load(height + j);
      return bitwiseAnd(minHeight < pointHeight,
                        (Lanes::broadcast(0) - negativeSlope) * negativeSlope / pointHeight);
    });
    return best.index;
  }

  void restoreSupport(std::span<const Vertex> warmStart) {
    setAnchor(warmStart[0]);
    for (const Vertex j : warmStart.subspan(1)) addMember(j);
    while (!isFeasible()) {
      const double* weights = affine(size_ - 1);
      removeMember(std::min_element(weights, weights + size_) - weights);
    }
  }

  void setAnchor(Index anchor) {
    const double* row = gram_.row(anchor);
    const Lanes anchorSlope = Lanes::broadcast(row[anchor] - products_[anchor]);
    const Lanes anchorNorm = Lanes::broadcast(row[anchor]);
    double *slope = slopes(0), *height = heights(0);
    for (Index j = 0; j < width_; j += kLanes) {
      const Lanes product = Lanes::load(row + j);
      (product - Lanes::load(products_ + j) - anchorSlope).store(slope + j);
      ((Lanes::load(gram_.squaredNorms + j) - product) + (anchorNorm - product)).store(height + j);
    }
    s_.support_[0] = static_cast<Vertex>(anchor);
    size_ = 1;
  }

  bool isDescentDirection(Index j) {
    const Index anchor = s_.support_[0];
    const double scale = squaredNorm(j) + squaredNorm(anchor) + std::abs(products_[anchor]);
    return slopes(size_ - 1)[j] < -kSlopeTolerance * scale;
  }

  // Adds a level for point j, unless it lies in the affine hull of the support.
  EIGEN_ALWAYS_INLINE bool addMember(Index j) {
    if (size_ >= kWeightStep) s_.context_.throwIfCancelled();
    if (size_ + 1 >= s_.capacity_) s_.reserve(2 * s_.capacity_, s_.width_);
    const Index level = size_, anchor = s_.support_[0];
    const double height = heights(level - 1)[j];
    if (!(height > kHeightTolerance * (squaredNorm(j) + squaredNorm(anchor)))) return false;
    const double inverse = s_.inverseNorms_[level] = -1 / height;
    const Lanes step = Lanes::broadcast(slopes(level - 1)[j] * inverse);
    fillLevel<true, true>(j, 0, step);
    for (Index first = kGroup * kLanes; kGroup == 4 && first < width_; first += kGroup * kLanes) {
      fillLevel<true, false>(j, first, step);
    }
    for (Index first = kWeightStep; first <= level; first += kWeightStep) {
      fillLevel<false, true>(j, first, step);
    }
    s_.support_[size_++] = static_cast<Vertex>(j);
    return true;
  }

  // Computes the level of point j from index `first`: a group of the per-point arrays, a step of
  // the per-member arrays, or both in one loop.
  template <bool kPoints, bool kMembers>
  EIGEN_ALWAYS_INLINE void fillLevel(Index j, Index first, Lanes step) {
    constexpr Index kPointVectors = kPoints ? kGroup : 0, kMemberVectors = kMembers ? 2 : 0;
    const Index level = size_, width = s_.width_, capacity = s_.capacity_, anchor = s_.support_[0];
    const double *pointRow = gram_.row(j), *anchorRow = gram_.row(anchor),
                 *inverses = s_.inverseNorms_.data();
    double *axes = axis(0), *combinations = axisWeights(0) + first;
    double *slope = slopes(level) + first, *height = heights(level) + first;
    double* weights = affine(level) + first;

    // Gram-Schmidt: the new axis is z_j - anchor, minus its projection on each earlier axis.
    Lanes products[kGroup], combination[2];
    for (Index g = 0, offset = first; g < kPointVectors; ++g, offset += kLanes) {
      products[g] = Lanes::load(pointRow + offset) - Lanes::load(anchorRow + offset) -
                    Lanes::broadcast(pointRow[anchor] - anchorRow[anchor]);
    }
    for (Index g = 0, offset = first; g < kMemberVectors; ++g, offset += kLanes) {
      const Lanes isNew = equal(createRamp(static_cast<double>(offset)),
                                Lanes::broadcast(static_cast<double>(level)));
      combination[g] = bitwiseAnd(isNew, Lanes::broadcast(1)) - Lanes::load(affine(0) + offset);
    }
    for (Index t = 1; t < level; ++t) {
      const Lanes overlap = Lanes::broadcast(axes[t * width + j] * inverses[t]);
      for (Index g = 0; g < kPointVectors; ++g) {
        products[g] =
            mulAdd(overlap, Lanes::load(axes + t * width + first + g * kLanes), products[g]);
      }
      for (Index g = 0; g < kMemberVectors; ++g) {
        combination[g] =
            mulAdd(overlap, Lanes::load(combinations + t * capacity + g * kLanes), combination[g]);
      }
    }
    const Lanes inverse = Lanes::broadcast(inverses[level]);
    for (Index g = 0, offset = 0; g < kPointVectors; ++g, offset += kLanes) {
      products[g].store(axes + level * width + first + offset);
      mulAdd(step, products[g], Lanes::load(slope - width + offset)).store(slope + offset);
      mulAdd(inverse * products[g], products[g], Lanes::load(height - width + offset))
          .store(height + offset);
    }
    for (Index g = 0, offset = 0; g < kMemberVectors; ++g, offset += kLanes) {
      combination[g].store(combinations + level * capacity + offset);
      mulAdd(step, combination[g], Lanes::load(weights - capacity + offset))
          .store(weights + offset);
    }
  }

  bool isFeasible() {
    const double* weights = affine(size_ - 1);
    Lanes minimum = Lanes::broadcast(0);
    for (Index t = 0; t < size_; t += kWeightStep) {
      minimum = min(minimum, min(Lanes::load(weights + t), Lanes::load(weights + t + kLanes)));
    }
    return size_ == 1 || !(minimum.reduceMin() < 0);
  }

  // Wolfe's minor cycle: moves from the last feasible weights towards the affine weights, and
  // removes the first member whose weight reaches zero.
  void restoreFeasibility() {
    double* weights = s_.weights_.data();
    std::copy_n(affine(size_ - 2), size_ - 1, weights);
    weights[size_ - 1] = 0;
    do {
      const double* target = affine(size_ - 1);
      Index leaving = size_ - 1;
      double step = 1;
      for (Index t = 0; t < size_; ++t) {
        const double limit = target[t] < 0 ? weights[t] / (weights[t] - target[t]) : 2;
        leaving = limit <= step ? t : leaving;
        step = std::min(step, limit);
      }
      for (Index t = 0; t < size_; ++t) weights[t] += step * (target[t] - weights[t]);
      removeMember(leaving);
    } while (!isFeasible());
  }

  // Recomputes the levels above the leaving member.
  void removeMember(Index leaving) {
    const Index count = size_;
    size_ = leaving;
    for (Index t = leaving + 1; t < count; ++t) {
      s_.weights_[size_] = s_.weights_[t];
      if (size_ == 0) {
        setAnchor(s_.support_[t]);
      } else {
        addMember(s_.support_[t]);
      }
    }
  }

  void storeWeights() {
    const double* weights = affine(size_ - 1);
    Index count = 0;
    double total = 0;
    for (Index t = 0; t < size_; ++t) {
      if (!(weights[t] > 0)) continue;
      s_.support_[count] = s_.support_[t];
      total += s_.weights_[count++] = weights[t];
    }
    if (count == 0) total = s_.weights_[count++] = 1;  // NaN in the input.
    size_ = count;
    if (std::abs(total - 1) < 1e-14) return;
    for (Index t = 0; t < size_; ++t) s_.weights_[t] /= total;
  }

  SimplexSolver& s_;
  const Gram gram_;
  const double* const products_;
  const Index width_;
  Index size_ = 0;
};

void SimplexSolver::solve(const Gram& gram, const double* products,
                          std::span<const Vertex> warmStart) {
  if (padToGroups(gram.size) > width_) {
    reserve(std::max(capacity_, kWeightStep), padToGroups(gram.size));
  }
  const int group = getGroupSize(gram.size);
  size_ = group == 1   ? Kernel<1>(*this, gram, products).solve(warmStart)
          : group == 2 ? Kernel<2>(*this, gram, products).solve(warmStart)
                       : Kernel<4>(*this, gram, products).solve(warmStart);
}

// Keeps the levels if the width is unchanged.
void SimplexSolver::reserve(Index levels, Index width) {
  slopes_.conservativeResize(levels * width);
  heights_.conservativeResize(levels * width);
  axes_.conservativeResize(levels * width);
  for (Vector<double>* table : {&affine_, &axisWeights_}) {
    Vector<double> resized = Vector<double>::Zero(levels * levels);
    for (Index t = 0; t < capacity_; ++t) {
      std::copy_n(table->data() + t * capacity_, capacity_, resized.data() + t * levels);
    }
    table->swap(resized);
  }
  affine_[0] = 1;
  inverseNorms_.resize(levels);
  support_.resize(levels);
  weights_.resize(levels);
  capacity_ = levels;
  width_ = width;
}

}  // namespace exemplars::archetypes
