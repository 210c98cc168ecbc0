// Data whose scales differ by nearly the precision of float64. Beside an outlier such as a fill
// value of 1e30, the other rows round to one point when centred on the mean, and any fit that
// reaches the outlier looks perfect. Every rule here compares ratios, so none depends on the unit
// or the offset.
#pragma once

#include "algorithms/archetypes/working_set.h"

namespace exemplars::archetypes {

// Above this fraction of the variance, rounding error from centring on the mean does not affect an
// RSS.
inline constexpr double kMinResolvedRss = 1e-20;

// A scaler in units of the typical distance between rows, if `rss` is not resolved in `scaler` and
// outliers account for most of its variance.
std::optional<Standardizer> findInlierScaler(Context& context, const Dataset& data,
                                             const Standardizer& scaler, double rss);

// Each column's value of least magnitude. Subtracting it loses no digits of any row.
Array<double> findLosslessCentre(const Matrix<double>& rows);

// Throws if a source of `fit` is out of the range that the scaler `inliers` supports.
void rejectFarOutliers(Context& context, const Dataset& data, const Standardizer& inliers,
                       const Fit& fit);

// Throws if rounding error in the widest column hides the residuals of another column.
// `meanSquaredResidual` is in the fitted units.
void rejectDominantColumn(Context& context, const Dataset& data, const Standardizer& scaler,
                          double meanSquaredResidual);

}  // namespace exemplars::archetypes
