#include "core/linear_algebra.h"

#include "core/kernel.h"

namespace exemplars::linear_algebra {

PackedVectors::PackedVectors(const Matrix<double>& rows, Index columns)
    : transposed(Matrix<double>::Zero(columns, padToLanes(rows.rows()))), count(rows.rows()) {
  transposed.leftCols(count) = rows.leftCols(columns).transpose();
}

void PackedVectors::multiply(const double* rows, Index rowCount, double* out,
                             Index outStride) const {
  const Index depth = transposed.rows(), width = transposed.cols();
  foldTile<MultiplyAdd>(Strided<double>{rows, padToLanes(depth)}, rowCount, transposed.data(),
                        width, width, depth,
                        [=](Index i, Index j, Lanes sum) { sum.store(out + i * outStride + j); });
}

}  // namespace exemplars::linear_algebra
