#include "metrics/chunk.h"

#include <array>
#include <numbers>

#include "core/error.h"
#include "core/summary.h"
#include "metrics/bit_rows.h"
#include "metrics/chunk_loops.h"
#include "metrics/dispatch.h"

namespace exemplars {
namespace {

using namespace chunk_loops;

constexpr auto kOnes = [] {
  std::array<double, kChunkRows> ones{};
  ones.fill(1);
  return ones;
}();

template <Index kValue>
constexpr std::integral_constant<Index, kValue> kConstant;

}  // namespace

Chunk::Chunk(const MetricTransform& transform, const Points& rows, Index first)
    : transform_(transform),
      source_(rows),
      rows_(usesPopcount(transform.metric, rows) ? rows : rows.decode(buffer_)),
      first_(first) {
  if (isNarrow()) {
    rows_.visit([&](auto values) {
      const auto transposeWidth = [&](auto width) {
        transpose(values.data(), size(), width, transform.scale, columns_);
      };
      switch (rows.columns) {
        case 1:
          return transposeWidth(kConstant<1>);
        case 2:
          return transposeWidth(kConstant<2>);
        case 3:
          return transposeWidth(kConstant<3>);
        case 4:
          return transposeWidth(kConstant<4>);
        case 8:
          return transposeWidth(kConstant<8>);
        case 16:
          return transposeWidth(kConstant<16>);
        default:
          return transposeWidth(rows.columns);
      }
    });
    for (Index j = 0; j < transform.dimensions; ++j) {
      std::fill(columns_[j] + size(), columns_[j] + roundUp(size(), kUnrollCount * V::kLanes), 0);
    }
  } else {
    std::fill_n(scales_, size(), transform.scale);
  }
  if (transform.metric->mapping == PointMapping::kNormalize) normalize();
  if (transform.metric->mapping == PointMapping::kSphere && rows.columns == 2) mapToSphere();
}

void Chunk::normalize() {
  const PerRow squared = fold(SquaredLength{}, size());
  PerRow scales = computeSqrt(squared).inverse();
  for (Index row = 0; row < size(); ++row) {
    if (squared[row] > 1e-280 && squared[row] < kInfinity) continue;
    const Points one = rows_.slice(row, 1);
    validateValues(one, first_ + row);
    double length = 0;
    for (Index j = 0; j < one.columns; ++j) length = std::hypot(length, one.at(0, j));
    if (length < std::numeric_limits<double>::min()) {
      throw Error("ERR_ZERO_VECTOR", "points: row " + formatNumber(first_ + row) +
                                         " is a zero vector, which has no cosine distance");
    }
    scales[row] = 1 / length;
  }
  if (isNarrow()) {
    for (Index j = 0; j < transform_.dimensions; ++j)
      Array<double>::Map(columns_[j], size()) *= scales;
  } else {
    std::copy_n(scales.data(), size(), scales_);
  }
}

void Chunk::mapToSphere() {
  constexpr double kRadians = std::numbers::pi / 180;
  for (Index row = 0; row < size(); ++row) {
    const double longitude = columns_[0][row], latitude = columns_[1][row];
    if (!(std::abs(latitude) <= 90 && std::abs(longitude) <= 360)) {
      validateValues(rows_.slice(row, 1), first_ + row);
      const std::string problem =
          std::abs(latitude) > 90
              ? "1 is " + formatNumber(latitude) + "; expected a latitude from -90 to 90"
              : "0 is " + formatNumber(longitude) + "; expected a longitude from -360 to 360";
      throw Error("ERR_OUT_OF_RANGE", "points: row " + formatNumber(first_ + row) + ", column " +
                                          problem + " (rows are [longitude, latitude] in degrees)");
    }
    columns_[0][row] = std::cos(latitude * kRadians) * std::cos(longitude * kRadians);
    columns_[1][row] = std::cos(latitude * kRadians) * std::sin(longitude * kRadians);
    columns_[2][row] = std::sin(latitude * kRadians);
  }
}

Chunk::Column Chunk::weights() const {
  return {rows_.weights ? rows_.weights : kOnes.data(), size()};
}

template <class Fold>
PerRow Chunk::fold(const Fold& fold, Index rows) const {
  PerRow result(rows);  // Its capacity takes the lanes past the last row.
  if (!isNarrow()) {
    // Encoded rows have been read already, so the next chunk is prefetched instead.
    const Index rowCount = isEncoded(source_.dtype) ? size() : kUnrollCount;
    const Lookahead lookahead{static_cast<const char*>(source_.data) +
                                  std::max(rowCount * source_.rowBytes(), kPrefetchBytes),
                              getRowBytes(source_.dtype, 8) / 8};
    rows_.visit([&](auto values) {
      foldWide(values.data(), scales_, rows, rows_.columns, fold, lookahead, result.data());
    });
    return result;
  }
  const Index dimensions = transform_.dimensions;
  for (Index row = 0; row < rows; row += kUnrollCount * V::kLanes) {
    V total[kUnrollCount];
    EXEMPLARS_UNROLL for (int i = 0; i < kUnrollCount; ++i) total[i] = V::broadcast(0);
    for (Index j = 0; j < dimensions; ++j) {
      EXEMPLARS_UNROLL for (int i = 0; i < kUnrollCount; ++i) {
        total[i] = fold(total[i], V::load(columns_[j] + row + i * V::kLanes),
                        [j](const double* from) { return V::broadcast(from[j]); });
      }
    }
    EXEMPLARS_UNROLL for (int i = 0; i < kUnrollCount; ++i) {
      total[i].store(result.data() + row + i * V::kLanes);
    }
  }
  return result;
}

PerRow Chunk::distances(const double* point, Index count) const {
  if (usesPopcount(transform_.metric, rows_)) {
    PerRow counts(count);
    countMismatches(rows_.slice(0, count), point, counts.data());
    return counts;
  }
  return visitMetric(transform_.metric, [&]<class M>(M) {
    PerRow totals = fold(FoldAgainstPoint<M>{{}, point}, count);
    if constexpr (requires { M::finishRow; }) {
      M::finishRow(*this, point, totals);
    } else {
      for (Index row = 0; row < count; row += V::kLanes)
        M::finish(V::load(totals.data() + row)).store(totals.data() + row);
    }
    return totals;
  });
}

SubgradientSums Chunk::addSubgradient(const double* point, const PerRow& distances,
                                      const PerRow& weights, double* descent) const {
  return visitMetric(transform_.metric, [&]<class M>(M) -> SubgradientSums {
    if constexpr (M::kTraits.isConvex)
      return M::addSubgradient(*this, point, distances, weights, descent);
    throw Error("ERR_INTERNAL", "a subgradient was requested of a metric that is not convex");
  });
}

PerRow Chunk::computeSquares(const double* origin, const double* residue) const {
  return residue ? fold(CentredSquares{{}, origin, residue}, size())
                 : fold(FoldAgainstPoint<metrics::SquaredL2Kernel>{{}, origin}, size());
}

PerRow Chunk::computeDots(const double* origin, const double* direction) const {
  return fold(CentredDot{{}, origin, direction}, size());
}

void Chunk::addOffsets(const double* origin, const double* factors, double* sum) const {
  if (isNarrow()) {
    for (Index j = 0; j < transform_.dimensions; ++j) {
      sum[j] += ((column(j) - origin[j]) * Column(factors, size())).sum();
    }
    return;
  }
  rows_.visit([&](auto values) {
    addWide(values.data(), scales_, size(), rows_.columns, origin, factors, sum);
  });
}

void Chunk::copyPoint(Index row, double* out) const {
  const Index dimensions = transform_.dimensions;
  if (isNarrow()) {
    for (Index j = 0; j < dimensions; ++j) out[j] = columns_[j][row];
    return;
  }
  rows_.slice(row, 1).visit([&, scale = scales_[row]](auto values) {
    const auto* from = values.data();
    for (Index j = 0; j < dimensions; ++j) out[j] = from[j] * scale;
  });
}

template <class S>
void Chunk::copyOffset(Index row, const double* origin, double factor, S* __restrict out) const {
  const Index dimensions = transform_.dimensions;
  if (isNarrow()) {
    for (Index j = 0; j < dimensions; ++j)
      out[j] = static_cast<S>((columns_[j][row] - origin[j]) * factor);
    return;
  }
  rows_.slice(row, 1).visit([&, scale = scales_[row]](auto values) {
    const auto* from = values.data();

    for (Index j = 0; j < dimensions; j += 16)
      prefetch<16>(from + kPrefetchBytes / sizeof(*from) + j);
    for (Index j = 0; j < dimensions; ++j)
      out[j] = static_cast<S>((from[j] * scale - origin[j]) * factor);
  });
}

template void Chunk::copyOffset(Index, const double*, double, float*) const;
template void Chunk::copyOffset(Index, const double*, double, double*) const;

Matrix<double> toPoints(const MetricTransform& transform, const Points& rows, Index first) {
  Matrix<double> points(rows.rows, transform.dimensions);
  forEachChunk(transform, rows, first, [&](const Chunk& chunk) {
    for (Index row = 0; row < chunk.size(); ++row) {
      chunk.copyPoint(row, &points(chunk.first() - first + row, 0));
    }
  });
  return points;
}

}  // namespace exemplars
