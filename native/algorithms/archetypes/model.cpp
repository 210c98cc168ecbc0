#include "algorithms/archetypes/model.h"

#include <cmath>
#include <numeric>

namespace exemplars::archetypes {
namespace {

// Shares closer than this are a tie.
constexpr double kShareResolution = 1e-9;

void sortSources(Context& context, Fit& fit) {
  for (std::vector<Source>& sources : fit.sources) {
    context.throwIfCancelled();
    std::ranges::sort(sources, {}, [](const Source& s) { return std::pair(-s.weight, s.index); });
  }
}

void sortByShare(Solution& solution) {
  const Solution unsorted = solution;
  std::vector<Index> order(solution.fit.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index j) {
    return std::pair(-std::round(unsorted.shares[j] / kShareResolution),
                     unsorted.fit.sources[j][0].index);
  });
  for (Index index = 0; index < std::ssize(order); ++index) {
    solution.fit.archetypes.row(index) = unsorted.fit.archetypes.row(order[index]);
    solution.fit.sources[index] = unsorted.fit.sources[order[index]];
    solution.shares[index] = unsorted.shares[order[index]];
  }
}

// Mixes the caller's own rows, so that an archetype with one source equals it exactly. Removes the
// sources that are below the rounding error of the weights' sum, and in every column below that of
// the archetype or of a typical residual. Beside an outlier, even a weight of 1e-37 can be above
// it.
Matrix<double> mixSources(Context& context, const Dataset& data, const Array<double>& rmsResidual,
                          Fit& fit) {
  constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
  Matrix<double> archetypes = Matrix<double>::Zero(fit.size(), data.columns());
  for (Index j = 0; j < fit.size(); ++j) {
    std::vector<Source>& sources = fit.sources[j];
    const Matrix<double> rows = data.gather(context, getIndices(sources)).values;
    const auto getTerm = [&](Index t) { return sources[t].weight * (rows.row(t) - rows.row(0)); };
    for (Index t = 1; t < rows.rows(); ++t) archetypes.row(j) += getTerm(t);
    archetypes.row(j) += rows.row(0);
    const auto tolerance = kEpsilon * archetypes.row(j).array().abs().max(rmsResidual.transpose());
    for (Index t = rows.rows() - 1; t > 0 && sources[t].weight < kEpsilon; --t) {
      if ((getTerm(t).array().abs() <= tolerance).all()) sources.erase(sources.begin() + t);
    }
  }
  return archetypes;
}

}  // namespace

Model createModel(Context& context, const Dataset& data, const Standardizer& scaler,
                  std::vector<Solution> solutions, Index k, bool preservesOrder) {
  Model model;
  model.scaler = scaler;
  for (const Solution& solution : solutions) {
    model.curve.push_back(solution.rss);
    model.fits.push_back(solution.fit);
  }
  model.solution = std::move(solutions[k - solutions[0].fit.size()]);

  Fit& fit = model.solution.fit;
  sortSources(context, fit);
  if (!preservesOrder) sortByShare(model.solution);
  const Array<double> rmsResidual =
      std::sqrt(model.solution.rss * scaler.variance) * scaler.deviation;
  const bool isMean = fit.size() == 1 && fit.sources[0].size() > 1 && fit.archetypes.isZero(0);
  model.archetypes = isMean ? Matrix<double>(scaler.centre.head(scaler.columns).transpose())
                            : mixSources(context, data, rmsResidual, fit);
  return model;
}

}  // namespace exemplars::archetypes
