#include "io/text/statistics.h"

#include <algorithm>

#include "core/simd.h"

namespace exemplars {
namespace {

using Vector = Simd<double>;
constexpr Index kLanes = Vector::kLanes;
static_assert(kLanes <= kStatisticPadding);

// A tile's values fit in the L1 cache, unless it would have too few rows to amortize the state.
constexpr Index kTileValues = 2048, kMinTileRows = 16;

// kLanes adjacent columns of a tile of rows, which is small enough to stay in the cache. Lanes
// beyond the last column accumulate into the padding of the state.
template <class T>
struct Strip {
  std::span<const T> values;  // From the first column's first value to the end of the block.
  Index end, width;
  double* state;
  Index stride;

  Vector get(Statistic statistic) const { return Vector::load(state + statistic * stride); }
  void set(Statistic statistic, Vector value) const { value.store(state + statistic * stride); }

  template <class Body>
  EIGEN_ALWAYS_INLINE void forEachRow(Body body) const {
    const Index unpaddedEnd = std::min(end, std::ssize(values) - kLanes + 1);
    Index index = 0;
    for (; index < unpaddedEnd; index += width) body(Vector::load(values.data() + index));
    for (; index < end; index += width) {
      T padded[kLanes] = {};
      std::copy(values.begin() + index, values.end(), padded);
      body(Vector::load(padded));
    }
  }
};

template <class T>
void countExtremes(const Strip<T>& strip, Vector tileMin, Vector tileMax) {
  const Vector zero = Vector::broadcast(0), one = Vector::broadcast(1);
  const Vector oldMin = strip.get(kMin), oldMax = strip.get(kMax);
  const Vector newMin = min(oldMin, tileMin), newMax = max(oldMax, tileMax);
  Vector minCount = select(newMin < oldMin, zero, strip.get(kMinCount));
  Vector maxCount = select(oldMax < newMax, zero, strip.get(kMaxCount));
  Vector secondMin = select(newMin < oldMin, oldMin, strip.get(kSecondMin));
  Vector secondMax = select(oldMax < newMax, oldMax, strip.get(kSecondMax));
  const Vector high = Vector::broadcast(kInfinity), low = Vector::broadcast(-kInfinity);
  strip.forEachRow([&](Vector value) {
    const Vector isMin = equal(value, newMin), isMax = equal(value, newMax);
    minCount = minCount + select(isMin, one, zero);
    maxCount = maxCount + select(isMax, one, zero);
    secondMin = min(secondMin, select(isMin, high, value));
    secondMax = max(secondMax, select(isMax, low, value));
  });
  strip.set(kMin, newMin), strip.set(kMinCount, minCount), strip.set(kSecondMin, secondMin);
  strip.set(kMax, newMax), strip.set(kMaxCount, maxCount), strip.set(kSecondMax, secondMax);
}

template <class T>
void accumulateStrip(const Strip<T>& strip) {
  const Vector first = strip.get(kFirst);
  Vector sum = strip.get(kSum), sumOfSquares = strip.get(kSumOfSquares), last = strip.get(kLast);
  Vector maxFraction = strip.get(kMaxFraction), minStep = strip.get(kMinStep);
  Vector tileMin = Vector::broadcast(kInfinity), tileMax = Vector::broadcast(-kInfinity);
  strip.forEachRow([&](Vector value) {
    const Vector offset = value - first;
    sum = sum + offset;
    sumOfSquares = mulAdd(offset, offset, sumOfSquares);
    maxFraction = max(maxFraction, value - Vector{Eigen::internal::pfloor(value.packet)});
    minStep = min(minStep, value - last);
    last = value;
    tileMin = min(tileMin, value);
    tileMax = max(tileMax, value);
  });
  strip.set(kSum, sum), strip.set(kSumOfSquares, sumOfSquares), strip.set(kLast, last);
  strip.set(kMaxFraction, maxFraction), strip.set(kMinStep, minStep);
  // In continuous data, few tiles hold one of the two least or greatest values so far.
  const Vector excess = max(strip.get(kSecondMin) - tileMin, tileMax - strip.get(kSecondMax));
  if (excess.reduceMax() > 0) countExtremes(strip, tileMin, tileMax);
}

}  // namespace

template <class T>
void accumulateStatistics(std::span<const T> values, Index width, bool isFirstBlock,
                          std::span<double> state) {
  const Index stride = std::ssize(state) / kStatisticCount;
  if (isFirstBlock) {
    std::ranges::fill(state, 0);
    std::copy_n(values.data(), width, &state[kFirst * stride]);
    for (Index row : {kMin, kSecondMin, kMinStep})
      std::fill_n(&state[row * stride], stride, kInfinity);
    for (Index row : {kMax, kSecondMax, kLast})
      std::fill_n(&state[row * stride], stride, -kInfinity);
  }
  const Index tileSize = width * std::max(kMinTileRows, kTileValues / width);
  for (Index start = 0; start < std::ssize(values); start += tileSize) {
    const Index end = std::min(tileSize, std::ssize(values) - start);
    for (Index column = 0; column < width; column += kLanes) {
      accumulateStrip<T>(
          {values.subspan(start + column), end - column, width, &state[column], stride});
    }
  }
}

template void accumulateStatistics(std::span<const float>, Index, bool, std::span<double>);
template void accumulateStatistics(std::span<const double>, Index, bool, std::span<double>);

}  // namespace exemplars
