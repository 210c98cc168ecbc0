#include "algorithms/archetypes/transform.h"

#include <Eigen/Cholesky>

#include "algorithms/archetypes/outliers.h"
#include "core/summary.h"

namespace exemplars::archetypes {
namespace {

// Rows in a task: enough to amortize allocating its scratch space.
constexpr Index kTaskRows = 8 * kTileRows;
// Bounds the time of a factorization, which cannot be cancelled.
constexpr Index kMaxFactorizedEdges = 64;

Standardizer createScaler(const Matrix<double>& archetypes, const Array<double>& deviation) {
  const Array<double> centre = findLosslessCentre(archetypes);
  double variance = 0;
  for (Index c = 0; c < archetypes.cols(); ++c) {
    variance += ((archetypes.col(c).array() - centre[c]) / deviation[c]).square().mean();
  }
  return {centre, deviation, variance, 1};
}

// If the edges' Gram matrix has no eigenvalue below 1e-4 of the squared norms, no face is thin, and
// the error of a squared distance from SimplexSolver is below 1e-24 of those norms.
double getGramResolution(const Hull& hull, Index columns) {
  const Index edgeCount = hull.size() - 1;
  if (edgeCount > std::min(columns, kMaxFactorizedEdges)) return kGramResolution;
  const Matrix<double> edges = hull.vertices.bottomRows(edgeCount).rowwise() - hull.vertices.row(0);
  Matrix<double> shiftedGram = edges.lazyProduct(edges.transpose());
  shiftedGram.diagonal().array() -= 1e-4 * hull.getMaxSquaredNorm();
  return shiftedGram.llt().info() == Eigen::Success ? 1e-18 : kGramResolution;
}

}  // namespace

Transformer::Transformer(Context& context, const Matrix<double>& archetypes,
                         const Array<double>& deviation)
    : scaler_(createScaler(archetypes, deviation)),
      hull_(context, scaler_.transform(context, Points::of(archetypes)), scaler_.columns),
      gramResolution_(getGramResolution(hull_, scaler_.columns)) {}

void Transformer::apply(Context& context, const Points& points, double* mixtures,
                        double* residuals) const {
  context.parallelForRanges(points.rows, kTaskRows, [&](Index begin, Index size) {
    context.reportProgress("transform", static_cast<double>(begin) / points.rows);
    const Points rows = points.slice(begin, size);
    Projector projector(context, hull_, 0, std::min(size, kTileRows), gramResolution_);
    scaler_.forEachTile(context, rows, [&](Index first, Index count, const double* tile) {
      projector.loadTile(tile, count);
      for (Index i = 0, row = begin + first; i < count; ++i, ++row) {
        context.throwIfCancelled();
        const double residual = projector.project(i) * scaler_.getSquaredUnit();
        if (!std::isfinite(residual)) {
          validateValues(rows, begin);
          throw Error("ERR_OUT_OF_RANGE", "points: row " + formatNumber(row) +
                                              " is too far from the archetypes for float64");
        }
        residuals[row] = residual;
        std::fill_n(mixtures + row * hull_.size(), hull_.size(), 0.0);
        for (std::size_t t = 0; t < projector.support().size(); ++t) {
          mixtures[row * hull_.size() + projector.support()[t]] = projector.shares()[t];
        }
      }
    });
  });
}

}  // namespace exemplars::archetypes
