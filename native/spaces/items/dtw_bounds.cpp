#include "spaces/items/dtw_bounds.h"

#include <cmath>

namespace exemplars {
namespace {

// Covers the rounding of a sum of squares in another order, and their underflow.
double toSafeRoot(double squareSum) {
  return std::sqrt(std::max(squareSum * (1 - 1e-9) - 1e-300, 0.0));
}

// Sets out[i] to the value within `window` of index i that no other precedes, in linear time
// (Lemire, 2006).
template <class Precedes>
void findSlidingExtremes(std::span<const double> values, Index window, Precedes precedes,
                         double* out) {
  const Index size = std::ssize(values);
  std::vector<Index> queue(size);
  for (Index i = 0, next = 0, front = 0, back = 0; i < size; ++i) {
    for (; next < size && next <= i + window; ++next) {
      while (back > front && !precedes(values[queue[back - 1]], values[next])) --back;
      queue[back++] = next;
    }
    if (queue[front] < i - window) ++front;
    out[i] = values[queue[front]];
  }
}

// Σ of the squared distance from each value but the two ends to [getLow(i), getHigh(i)].
template <class GetLow, class GetHigh>
double sumSquaredExcess(std::span<const double> values, GetLow getLow, GetHigh getHigh) {
  const Index end = std::ssize(values) - 1;
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Index i = 1; i < end; ++i) {
    const double value = values[i], low = getLow(i), high = getHigh(i);
    const double raised = value > low ? value : low;
    const double excess = value - (raised < high ? raised : high);
    sum += excess * excess;
  }
  return sum;
}

}  // namespace

DtwBounds::DtwBounds(Context& context, const Sequences<double>& series, Index window)
    : series_(series) {
  bool hasWindow = false;
  for (Index item = 0; item < series.size(); ++item) {
    context.throwIfCancelled();
    const auto [low, high] = std::ranges::minmax(series[item]);
    extremes_.push_back({series[item].front(), series[item].back(), low, high});
    hasWindow |= window < series.getLength(item);
  }
  if (!hasWindow) return;
  context.reserveMemory(2.0 * series.values.size_bytes(), "the envelopes of the series");
  lows_.resize(series.values.size());
  highs_.resize(series.values.size());
  for (Index item = 0; item < series.size(); ++item) {
    context.throwIfCancelled();
    findSlidingExtremes(series[item], window, std::less(), &lows_[series.offsets[item]]);
    findSlidingExtremes(series[item], window, std::greater(), &highs_[series.offsets[item]]);
  }
}

double DtwBounds::sumEnds(Index a, Index b) const {
  const double first = extremes_[a].first - extremes_[b].first;
  const double last = extremes_[a].last - extremes_[b].last;
  const bool isOneCell = series_.getLength(a) + series_.getLength(b) == 2;
  return first * first + (isOneCell ? 0 : last * last);
}

double DtwBounds::sumOutsideEnvelope(Index item, Index other) const {
  if (lows_.empty() || series_.getLength(item) != series_.getLength(other)) {
    const double low = extremes_[other].low, high = extremes_[other].high;
    return sumSquaredExcess(series_[item], [=](Index) { return low; }, [=](Index) { return high; });
  }
  const double *lows = &lows_[series_.offsets[other]], *highs = &highs_[series_.offsets[other]];
  return sumSquaredExcess(
      series_[item], [=](Index i) { return lows[i]; }, [=](Index i) { return highs[i]; });
}

double DtwBounds::boundByExtremes(Index a, Index b) const {
  const double low = extremes_[a].low - extremes_[b].low;
  const double high = extremes_[a].high - extremes_[b].high;
  return toSafeRoot(std::max({sumEnds(a, b), low * low, high * high}));
}

double DtwBounds::boundByEnvelopes(Index a, Index b) const {
  return toSafeRoot(sumEnds(a, b) + std::max(sumOutsideEnvelope(a, b), sumOutsideEnvelope(b, a)));
}

}  // namespace exemplars
