#pragma once

#include "core/points.h"
#include "spaces/space.h"

namespace exemplars {

// A caller's square matrix, in which row i holds the distances from item i. Nothing is assumed of
// it but a zero diagonal; each value is checked as it is read.
class MatrixSpace final : public Space {
 public:
  // The cells that hold distances. A single triangle stands for a symmetric matrix.
  enum class Storage { kFull, kLower, kUpper };

  MatrixSpace(const Points& matrix, Storage storage);

  // If so, an infinite distance marks an unreachable pair.
  void setAllowsInfinity(bool allowsInfinity) { allowsInfinity_ = allowsInfinity; }

  double computeRow(Context& context, Index from, double* out) const override;
  double computeColumn(Context& context, Index to, double* out) const override;
  void computePartialRow(Context& context, Index from, std::span<const Index> targets,
                         double* out) const override;

 private:
  double readValidated(Index from, Index to) const;
  void validateDiagonal(Index item) const;

  Points matrix_;
  Storage storage_;
  bool allowsInfinity_ = false;
};

}  // namespace exemplars
