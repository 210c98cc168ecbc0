#include "core/summary.h"

#include "core/error.h"
#include "core/simd.h"
#include "core/sums.h"

namespace exemplars {
namespace {

using V = Simd<double>;

// Rows summed in registers at a time: few enough for the prefetcher to follow each of them.
constexpr Index kRowsPerBatch = 8;
// Encoded rows are decoded about this many values at a time, which stay in the L1 cache.
constexpr Index kDecodedValues = 2048;

// Running sums for each position of a line of values, about `origin`. A line is one row, or as
// many narrow rows as make it a whole number of vectors.
struct LineSums {
  Array<double> origin, sum, squares, minima, maxima;

  explicit LineSums(const Array<double>& origin)
      : origin(origin),
        sum(Array<double>::Zero(origin.size())),
        squares(sum),
        minima(origin),
        maxima(origin) {}

  template <class T, class Weight>
  void addVector(const T* lines, Index count, Index index, const Weight& applyWeight) {
    const V centre = V::load(&origin[index]);
    V linear = V::load(&sum[index]), square = V::load(&squares[index]);
    V low = V::load(&minima[index]), high = V::load(&maxima[index]);
    for (Index line = 0; line < count; ++line) {
      const V value = V::load(lines + line * origin.size() + index);
      const V weighted = applyWeight(line, value - centre);
      linear = linear + weighted;
      square = mulAdd(weighted, value - centre, square);
      low = min(low, value);
      high = max(high, value);
    }
    linear.store(&sum[index]), square.store(&squares[index]);
    low.store(&minima[index]), high.store(&maxima[index]);
  }

  void addValue(double value, double weight, Index index) {
    const double offset = value - origin[index];
    sum[index] += weight * offset;
    squares[index] += weight * offset * offset;
    minima[index] = std::min(minima[index], value);
    maxima[index] = std::max(maxima[index], value);
  }

  template <class T>
  void addLines(const T* lines, Index count, const double* weights) {
    const Index width = origin.size();
    Index index = 0;
    const T* prefetchAddress =
        lines + std::max<Index>(kRowsPerBatch * width, kPrefetchBytes / sizeof(T));
    for (; index + V::kLanes <= width; index += V::kLanes) {
      prefetch<kRowsPerBatch * V::kLanes>(prefetchAddress + kRowsPerBatch * index);
      if (weights) {
        addVector(lines, count, index,
                  [&](Index line, V x) { return V::broadcast(weights[line]) * x; });
      } else {
        addVector(lines, count, index, [](Index, V x) { return x; });
      }
    }
    for (; index < width; ++index) {
      for (Index line = 0; line < count; ++line) {
        addValue(lines[line * width + index], weights ? weights[line] : 1, index);
      }
    }
  }
};

LineSums sumLines(const Block& block, Index rowsPerLine) {
  const Index columns = block.columns, width = rowsPerLine * columns;
  // Subtract a row of non-zero weight before summing, to avoid catastrophic cancellation.
  const Index heaviest =
      block.weights ? std::max_element(block.weights, block.weights + block.rows) - block.weights
                    : 0;
  Array<double> origin(width);
  block.slice(heaviest, 1).visit([&](auto values) {
    for (Index index = 0; index < width; index += columns)
      std::copy_n(values.data(), columns, &origin[index]);
  });
  LineSums sums(origin);
  const Index step = roundUp(ceilDiv(kDecodedValues, columns), kRowsPerBatch * rowsPerLine);
  Vector<float> buffer;
  for (Index first = 0; first < block.rows; first += step) {
    const Points rows = block.slice(first, std::min(step, block.rows - first)).decode(buffer);
    const Index lines = rows.rows / rowsPerLine;
    rows.visit([&](auto values) {
      for (Index line = 0; line < lines; line += kRowsPerBatch) {
        sums.addLines(values.data() + line * width, std::min(kRowsPerBatch, lines - line),
                      rows.weights ? rows.weights + line : nullptr);
      }
      for (Index index = lines * width; index < values.size(); ++index)
        sums.addValue(values.data()[index], 1, index - lines * width);
    });
  }
  return sums;
}

// Moves into `high` all of high + low that it can hold (Knuth's two-sum).
void renormalize(Array<double>& high, Array<double>& low) {
  for (Index i = 0; i < high.size(); ++i) {
    const double sum = high[i] + low[i], taken = sum - high[i];
    low[i] = (high[i] - (sum - taken)) + (low[i] - taken);
    high[i] = sum;
  }
}

}  // namespace

Summary SummaryPass::operator()(const Block& block) const {
  const Index columns = block.columns;
  const bool isRagged = columns % V::kLanes != 0 && columns < 16 * V::kLanes;
  const Index rowsPerLine = isRagged && !block.weights ? V::kLanes : 1;
  Summary summary;
  summary.weight = sumValidatedWeights(block.weights, block.rows, block.first);
  LineSums sums = sumLines(block, rowsPerLine);
  for (Index index = columns; index < rowsPerLine * columns; ++index) {
    const Index column = index % columns;
    sums.sum[column] += sums.sum[index];
    sums.squares[column] += sums.squares[index];
    sums.minima[column] = std::min(sums.minima[column], sums.minima[index]);
    sums.maxima[column] = std::max(sums.maxima[column], sums.maxima[index]);
  }
  const double share = summary.weight > 0 ? 1 / std::max(summary.weight, 1e-300) : 0;
  summary.mean = sums.origin.head(columns);
  summary.meanResidue = sums.sum.head(columns) * share;
  summary.variance = (sums.squares.head(columns) * share - summary.meanResidue.square()).max(0.0);
  summary.minima = sums.minima.head(columns);
  summary.maxima = sums.maxima.head(columns);
  // A NaN or an infinity always reaches the sum.
  if (!std::isfinite(summary.meanResidue.sum()) || summary.minima.minCoeff() < -kMaxValue ||
      summary.maxima.maxCoeff() > kMaxValue) {
    validateValues(block, block.first);
  }
  renormalize(summary.mean, summary.meanResidue);
  return summary;
}

void Summary::merge(const Summary& later) {
  minima = minima.min(later.minima);
  maxima = maxima.max(later.maxima);
  if (later.weight == 0) return;
  const double share = later.weight / (weight + later.weight);
  const double rest = weight / (weight + later.weight);
  const Array<double> gap = (later.mean - mean) + (later.meanResidue - meanResidue);
  variance = rest * variance + share * later.variance + share * rest * gap * gap;
  // Stepping from the heavier side keeps the step, and so its rounding, small.
  if (share > rest) {
    mean = later.mean;
    meanResidue = later.meanResidue - rest * gap;
  } else {
    meanResidue += share * gap;
  }
  renormalize(mean, meanResidue);
  weight += later.weight;
}

double Summary::getUnitScale() const {
  const double magnitude = std::max(-minima.minCoeff(), maxima.maxCoeff());
  // The floors keep the scale, and every value times it, finite.
  const double range = std::max({(maxima - minima).maxCoeff(), magnitude * 1e-290, 1e-290});
  int exponent = 0;
  std::frexp(range, &exponent);
  return (maxima == minima).all() ? 1 : std::ldexp(1.0, -exponent);
}

Summary summarize(Context& context, const Dataset& data) {
  Summary summary = data.run(context, SummaryPass{});
  validateTotalWeight(summary.weight);
  return summary;
}

void validateValues(const Points& points, Index first) {
  for (Index row = 0; row < points.rows; ++row) {
    for (Index column = 0; column < points.columns; ++column) {
      const double value = points.at(row, column);
      if (std::abs(value) <= kMaxValue) continue;
      const std::string description = "points: row " + formatNumber(first + row) + ", column " +
                                      formatNumber(column) + " is " + formatNumber(value);
      if (!std::isfinite(value))
        throw Error("ERR_NOT_FINITE", description + "; expected a finite number");
      throw Error("ERR_OUT_OF_RANGE",
                  description + "; expected a size of at most " + formatNumber(kMaxValue));
    }
  }
}

double sumValidatedWeights(const double* weights, Index count, Index first) {
  if (!weights) return count;
  const Eigen::Map<const Array<double>> all(weights, count);
  const double sum = computeSum(weights, count);
  if (count == 0 || (sum <= kMaxWeight && all.minCoeff() >= 0)) return sum;
  for (Index row = 0; row < count; ++row) {
    const double weight = weights[row];
    if (weight >= 0 && weight <= kMaxWeight) continue;
    throw Error(getRangeErrorCode(weight),
                "weights: row " + formatNumber(first + row) + " is " + formatNumber(weight) +
                    "; expected a number from 0 to " + formatNumber(kMaxWeight));
  }
  return sum;
}

void validateTotalWeight(double total) {
  if (total >= 1 / kMaxWeight) return;
  throw Error("ERR_OUT_OF_RANGE", "weights: they sum to " + formatNumber(total) +
                                      "; expected at least " +
                                      (total == 0 ? "one above 0" : formatNumber(1 / kMaxWeight)));
}

}  // namespace exemplars
