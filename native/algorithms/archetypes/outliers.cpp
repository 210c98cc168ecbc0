#include "algorithms/archetypes/outliers.h"

#include "algorithms/coreset/coreset.h"
#include "core/median.h"
#include "core/summary.h"

namespace exemplars::archetypes {
namespace {

// Inliers whose squared spacing is above this fraction of the variance need no scaler of their own.
constexpr double kMaxInlierFraction = 1e-10;
// Below this fraction, the outliers' fourth powers would overflow in the inliers' units.
constexpr double kMinInlierFraction = 1e-120;
// In units of the inliers' spacing, with a margin to the limit that kMinInlierFraction sets.
constexpr double kMaxOutlierDistance = 1e50;
// Fractions of the variance. Below the first, the rounding error of a mixture approaches 1% of a
// typical residual. That matters to a column whose variance is below the second.
constexpr double kMinAccurateRss = 1e-27, kMinAccurateVariance = 1e-23;
// Residuals below this fraction of a column's variance are a perfect fit of that column.
constexpr double kNegligibleResidual = 1e-10;
constexpr Index kSampleRows = 255;

// The median, over the distinct rows, of the squared distance to the nearest other one. Unlike a
// spread about one centre, it stays small when most rows hold a fill value.
double computeSquaredSpacing(Context& context, const Matrix<double>& rows,
                             const Array<double>& deviation) {
  Array<double> nearest(rows.rows());
  for (Index i = 0; i < rows.rows(); ++i) {
    context.throwIfCancelled();
    const Array<double> distances =
        ((rows.rowwise() - rows.row(i)).array().rowwise() / deviation.transpose())
            .square()
            .rowwise()
            .sum();
    const bool isDuplicate = (distances.head(i) == 0).any();
    nearest[i] =
        isDuplicate ? std::nan("") : (distances > 0).select(distances, kInfinity).minCoeff();
  }
  return median(nearest);
}

}  // namespace

Array<double> findLosslessCentre(const Matrix<double>& rows) {
  Array<double> centre(rows.cols());
  for (Index c = 0; c < rows.cols(); ++c) {
    Index smallest = 0;
    rows.col(c).cwiseAbs().minCoeff(&smallest);
    centre[c] = rows(smallest, c);
  }
  return centre;
}

std::optional<Standardizer> findInlierScaler(Context& context, const Dataset& data,
                                             const Standardizer& scaler, double rss) {
  if (rss > kMinResolvedRss || scaler.variance == 0) return {};
  const coreset::Request byWeight{kSampleRows, coreset::Method::kUniform};
  const Matrix<double> sample =
      data.gather(context, drawCoreset(context, data, scaler, byWeight, 0).indices).values;
  const double variance = computeSquaredSpacing(context, sample, scaler.deviation);
  if (!(variance <= kMaxInlierFraction * scaler.variance)) return {};
  return Standardizer(findLosslessCentre(sample), scaler.deviation,
                      std::max(variance, kMinInlierFraction * scaler.variance), scaler.weight);
}

void rejectFarOutliers(Context& context, const Dataset& data, const Standardizer& inliers,
                       const Fit& fit) {
  for (const std::vector<Source>& sources : fit.sources) {
    const std::vector<Index> indices = getIndices(sources);
    const Sample rows = data.gather(context, indices);
    Index row = 0, column = 0;
    const double distance =
        inliers.transform(context, rows.points()).cwiseAbs().maxCoeff(&row, &column);
    if (!(distance > kMaxOutlierDistance)) continue;
    throw Error("ERR_OUT_OF_RANGE",
                "points: row " + formatNumber(indices[row]) + ", column " + formatNumber(column) +
                    " is " + formatNumber(rows.values(row, column)) + ", over " +
                    formatNumber(kMaxOutlierDistance) +
                    " times the typical distance between rows, which float64 cannot fit. If it "
                    "marks a missing value, remove such rows");
  }
}

void rejectDominantColumn(Context& context, const Dataset& data, const Standardizer& scaler,
                          double meanSquaredResidual) {
  if (meanSquaredResidual == 0 || meanSquaredResidual > kMinAccurateRss * scaler.variance) return;
  const Summary summary = summarize(context, data);
  const Array<double> range = summary.maxima - summary.minima;
  const Array<double> variance = summary.variance / scaler.deviation.square();
  Index widest = 0, narrowest = 0;
  variance.maxCoeff(&widest);
  const double minVariance = (variance > 0).select(variance, kInfinity).minCoeff(&narrowest);
  if (minVariance > kMinAccurateVariance * scaler.variance ||
      meanSquaredResidual <= kNegligibleResidual * minVariance) {
    return;
  }
  throw Error("ERR_OUT_OF_RANGE",
              "points: column " + formatNumber(widest) + " spans " + formatNumber(range[widest]) +
                  ", so its rounding error in float64 hides the residuals of column " +
                  formatNumber(narrowest) + ", which spans " + formatNumber(range[narrowest]) +
                  "; set standardize, or rescale the columns");
}

}  // namespace exemplars::archetypes
