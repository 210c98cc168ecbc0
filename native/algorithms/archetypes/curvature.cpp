#include "algorithms/archetypes/curvature.h"

namespace exemplars::archetypes {
namespace {

// The index of an entry in a symmetric matrix's lower triangle.
Index getPairIndex(Index j, Index l) {
  return std::max(j, l) * (std::max(j, l) + 1) / 2 + std::min(j, l);
}

}  // namespace

Curvature::Curvature(const Matrix<double>& archetypes, Index columns)
    : archetypes_(archetypes),
      columns_(columns),
      bound_(Matrix<double>::Zero(archetypes.rows(), archetypes.rows())),
      triangles_(Matrix<double>::Zero(getPairIndex(archetypes.rows(), 0),
                                      padToLanes(getPairIndex(columns, 0)))),
      axes_(columns, padToLanes(columns)),
      projector_(Vector<double>::Zero(triangles_.cols() + kLanes)) {}

void Curvature::add(std::span<const Vertex> support, const double* shares, double weight) {
  const Index size = support.size(), length = triangles_.cols();
  const bool isInterior = size > columns_;
  if (!isInterior) computeNormalProjector(support);
  for (Index t = 0; t < size; ++t) {
    for (Index u = 0; u <= t; ++u) {
      const double coupling = weight * shares[t] * shares[u];
      bound_(support[u], support[t]) = bound_(support[t], support[u]) +=
          isInterior ? kInteriorCurvature * coupling : coupling;
      if (isInterior) continue;
      addScaled(&triangles_(getPairIndex(support[t], support[u]), 0), coupling, projector_.data(),
                length);
    }
  }
}

void Curvature::computeNormalProjector(std::span<const Vertex> support) {
  const Index count = support.size() - 1, stride = axes_.cols();
  for (Index t = 0; t < count; ++t) {
    axes_.row(t) = archetypes_.row(support[t + 1]) - archetypes_.row(support[0]);
  }
  // Modified Gram-Schmidt, whose updates are independent and so can be pipelined.
  for (Index t = 0; t < count; ++t) {
    double* axis = &axes_(t, 0);
    const double squared = dot(axis, axis, stride), inverse = squared > 0 ? 1 / squared : 0;
    for (Index u = t + 1; u < count; ++u)
      addScaled(&axes_(u, 0), -dot(axis, &axes_(u, 0), stride) * inverse, axis, stride);
    axes_.row(t) *= std::sqrt(inverse);
  }
  // A row's last vector overruns into the next row, which then overwrites it.
  for (Index c = 0; c < columns_; ++c) {
    double* row = &projector_[getPairIndex(c, 0)];
    for (Index offset = 0; offset <= c; offset += kLanes) {
      Lanes sum = Lanes::broadcast(0);
      for (Index t = 0; t < count; ++t)
        sum = sum - Lanes::broadcast(axes_(t, c)) * Lanes::load(&axes_(t, offset));
      sum.store(row + offset);
    }
    row[c] += 1;
  }
}

void Curvature::merge(const Curvature& later) {
  bound_ += later.bound_;
  triangles_ += later.triangles_;
}

bool Curvature::isAffordable(Index k, Index columns, const ArchetypeTuning& tuning) {
  return columns <= tuning.maxNewtonColumns &&
         getPairIndex(k, 0) * columns * padToLanes(columns) <= tuning.maxNewtonValues;
}

void Curvature::unpackBlocks() {
  blocks_.setZero(triangles_.rows() * columns_, padToLanes(columns_));
  for (Index j = 0; j < bound_.rows(); ++j) {
    for (Index l = 0; l <= j; ++l) {
      if (bound_(j, l) == 0) continue;
      auto block = blocks_.middleRows(getPairIndex(j, l) * columns_, columns_);
      const double* value = &triangles_(getPairIndex(j, l), 0);
      for (Index c = 0; c < columns_; ++c) {
        for (Index other = 0; other <= c; ++other)
          block(c, other) = block(other, c) = static_cast<float>(*value++ / bound_(j, l));
      }
    }
  }
}

void Curvature::apply(const Matrix<double>& step, double factor, Matrix<double>& out) const {
  const Index stride = blocks_.cols();
  for (Index j = 0; j < step.rows(); ++j) {
    for (Index l = 0; l <= j; ++l) {
      if (bound_(j, l) == 0) continue;  // No row mixes the two.
      const float* block = &blocks_(getPairIndex(j, l) * columns_, 0);
      const double *stepJ = &step(j, 0), *stepL = &step(l, 0);
      double *outJ = &out(j, 0), *outL = &out(l, 0);
      const Lanes scale = Lanes::broadcast(factor * bound_(j, l));
      const auto addProducts = [&]<int kVectors>(Index offset) {
        Lanes sumsJ[kVectors], sumsL[kVectors];
        for (Index v = 0; v < kVectors; ++v) sumsJ[v] = sumsL[v] = Lanes::broadcast(0);
        for (Index c = 0; c < columns_; ++c) {
          for (Index v = 0; v < kVectors; ++v) {
            const Lanes values = Lanes::load(block + c * stride + offset + v * kLanes);
            sumsJ[v] = mulAdd(Lanes::broadcast(stepL[c]), values, sumsJ[v]);
            sumsL[v] = mulAdd(Lanes::broadcast(stepJ[c]), values, sumsL[v]);
          }
        }
        for (Index v = 0; v < kVectors; ++v, offset += kLanes) {
          mulAdd(scale, sumsJ[v], Lanes::load(outJ + offset)).store(outJ + offset);
          if (l < j) mulAdd(scale, sumsL[v], Lanes::load(outL + offset)).store(outL + offset);
        }
      };
      Index offset = 0;
      for (; offset + 3 * kLanes <= stride; offset += 3 * kLanes)
        addProducts.template operator()<3>(offset);
      if (stride - offset == 2 * kLanes) addProducts.template operator()<2>(offset);
      if (stride - offset == kLanes) addProducts.template operator()<1>(offset);
    }
  }
}

}  // namespace exemplars::archetypes
