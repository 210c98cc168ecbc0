#include "algorithms/archetypes/candidates.h"

namespace exemplars::archetypes {
namespace {

RowLists toRowLists(const Extremes& extremes) {
  RowLists lists;
  for (const auto& rows : extremes.rows()) {
    lists.emplace_back();
    for (const Extremes::Row& row : rows) lists.back().push_back({row.index, 0});
  }
  return lists;
}

}  // namespace

Extremes NearestRowsPass::operator()(const Block& block) const {
  Extremes extremes(query);
  const Index columns = scaler.columns, stride = scaler.stride();
  Matrix<double> lifted = Matrix<double>::Zero(kTileRows, padToLanes(columns + 1));
  scaler.forEachTile(block.context, block, [&](Index first, Index count, const double* tile) {
    for (Index i = 0; i < count; ++i, tile += stride) {
      std::copy_n(tile, columns, &lifted(i, 0));
      lifted(i, columns) = dot(tile, tile, stride);
    }
    extremes.scan(query, lifted.data(), count, block.first + first,
                  block.weights ? block.weights + first : nullptr);
  });
  return extremes;
}

RowLists findNearestRows(const Problem& problem, const Matrix<double>& targets, Index count) {
  const Index columns = problem.scaler.columns;
  Matrix<double> lifted = Matrix<double>::Constant(targets.rows(), columns + 1, -1);
  lifted.leftCols(columns) = 2 * targets.leftCols(columns);
  NearestRowsPass pass{problem.scaler, {lifted, lifted, columns + 1, count}};
  std::fill_n(pass.query.thresholds.data(), targets.rows(), -kInfinity);
  return toRowLists(problem.data.run(problem.context, pass));
}

RowLists findExtremeRows(const Problem& problem, const Matrix<double>& directions, Index count) {
  const Matrix<double> mean = Matrix<double>::Zero(directions.rows(), directions.cols());
  const ExtremesPass pass{problem.scaler, {mean, directions, problem.scaler.columns, count}};
  return toRowLists(problem.data.run(problem.context, pass));
}

Matrix<double> computeOutwardDirections(Context& context, const Matrix<double>& archetypes,
                                        Index columns) {
  Matrix<double> directions = Matrix<double>::Zero(archetypes.rows(), archetypes.cols());
  if (archetypes.rows() == 1) return directions;
  const Hull hull(context, archetypes, columns);
  Projector projector(context, hull, 1, 1);
  for (Index j = 0; j < hull.size(); ++j) {
    context.throwIfCancelled();
    projector.loadTile(&archetypes(j, 0), 1);
    if (projector.isNonZero(projector.projectWithout(static_cast<Vertex>(j), 0, {})))
      std::copy_n(projector.residual(), directions.cols(), &directions(j, 0));
  }
  return directions;
}

Fit placeAtNearestRows(Context& context, const WorkingSet& set, const Matrix<double>& targets,
                       bool isDistinct) {
  Fit fit;
  std::vector<Index> usedPositions;
  for (Index j = 0; j < targets.rows(); ++j) {
    context.throwIfCancelled();
    Array<double> distances = (set.rows.rowwise() - targets.row(j)).rowwise().squaredNorm();
    for (const Index position : usedPositions) distances[position] = kInfinity;
    Index nearest = 0;
    distances.minCoeff(&nearest);
    set.setArchetype(fit, j, nearest);
    if (isDistinct) usedPositions.push_back(nearest);
  }
  return fit;
}

}  // namespace exemplars::archetypes
