#include "core/standardizer.h"

#include "core/summary.h"

namespace exemplars {

using namespace linear_algebra;

namespace {

// Below this range, a column's squares underflow in float64.
constexpr double kMinRange = 1e-152;
// Values transformed in one task.
constexpr Index kTaskValues = 1 << 16;

void validateRange(Index column, double range, double sumOfSquares) {
  if (std::isfinite(sumOfSquares) && (range == 0 || range >= kMinRange)) return;
  throw Error("ERR_OUT_OF_RANGE", "points: column " + formatNumber(column) + " spans " +
                                      formatNumber(range) +
                                      ", whose weighted squares do not fit in float64; rescale it");
}

template <class T>
void transformRows(const Standardizer& scaler, const T* values, Index rows, double* out) {
  const Index columns = scaler.columns, stride = scaler.stride();
  const double *centre = scaler.centre.data(), *factor = scaler.factor.data();
  // Vector loads read into the next rows; the padding's factor of 0 zeroes those lanes.
  const Index safeRows = std::max<Index>(0, rows - ceilDiv(stride - columns, columns));
  for (Index row = 0; row < safeRows; ++row, values += columns, out += stride) {
    for (Index c = 0; c < stride; c += kLanes) {
      prefetch<kLanes>(values + c + kPrefetchBytes / sizeof(T));
      ((Lanes::load(values + c) - Lanes::load(centre + c)) * Lanes::load(factor + c))
          .store(out + c);
    }
  }
  for (Index row = safeRows; row < rows; ++row, values += columns, out += stride) {
    Lanes::broadcast(0).store(out + stride - kLanes);
    for (Index c = 0; c < columns; ++c) out[c] = (values[c] - centre[c]) * factor[c];
  }
}

}  // namespace

Standardizer::Standardizer(const Array<double>& mean, Array<double> divisors, double variance,
                           double weight)
    : columns(mean.size()),
      centre(Array<double>::Zero(padToLanes(columns))),
      factor(centre),
      deviation(std::move(divisors)),
      variance(variance),
      weight(weight) {
  centre.head(columns) = mean;
  factor.head(columns) = 1 / (deviation * std::sqrt(getSquaredUnit()));
}

Standardizer Standardizer::fit(Context& context, const Dataset& data, bool standardize) {
  const Summary summary = summarize(context, data);
  const Array<double> range = summary.maxima - summary.minima;
  Array<double> deviation = Array<double>::Ones(data.columns());
  if (!standardize) {
    Index widestColumn = 0;
    const double widestRange = range.maxCoeff(&widestColumn);
    validateRange(widestColumn, widestRange, summary.variance.sum() * summary.weight);
    return {summary.mean, deviation, summary.variance.sum(), summary.weight};
  }
  for (Index c = 0; c < data.columns(); ++c) {
    validateRange(c, range[c], summary.variance[c]);
    if (summary.variance[c] > 0) deviation[c] = std::sqrt(summary.variance[c]);
  }
  return {summary.mean, deviation, static_cast<double>((summary.variance > 0).count()),
          summary.weight};
}

void Standardizer::transform(const Points& rows, double* out) const {
  rows.visit([&](auto values) { transformRows(*this, values.data(), rows.rows, out); });
}

Matrix<double> Standardizer::transform(Context& context, const Points& rows) const {
  Matrix<double> converted(rows.rows, stride());
  context.parallelForRanges(
      rows.rows, ceilDiv(kTaskValues, stride()),
      [&](Index first, Index count) { transform(rows.slice(first, count), &converted(first, 0)); });
  return converted;
}

}  // namespace exemplars
