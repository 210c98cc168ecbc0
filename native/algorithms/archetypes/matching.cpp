#include "algorithms/archetypes/matching.h"

namespace exemplars::archetypes {

// The Hungarian method: each row of `from` is added along a shortest augmenting path, which
// Dijkstra's algorithm finds on costs reduced by the prices of the rows of `to`.
std::vector<Index> matchRows(Context& context, const Matrix<double>& from,
                             const Matrix<double>& to) {
  const Index size = from.rows();
  Matrix<double> costs(size, size);
  for (Index i = 0; i < size; ++i) {
    context.throwIfCancelled();
    for (Index j = 0; j < size; ++j) costs(i, j) = (from.row(i) - to.row(j)).squaredNorm();
  }
  std::vector<Index> matches(size, -1), owners(size, -1), predecessors(size);
  std::vector<double> prices(size), distances(size);
  for (Index start = 0; start < size; ++start) {
    std::vector<bool> isSettled(size);
    Index nearest = -1;
    double offset = 0;
    for (Index row = start; row >= 0; row = owners[nearest]) {
      context.throwIfCancelled();
      if (row != start) offset = distances[nearest] - (costs(row, nearest) - prices[nearest]);
      nearest = -1;
      for (Index j = 0; j < size; ++j) {
        if (isSettled[j]) continue;
        const double distance = offset + costs(row, j) - prices[j];
        if (row == start || distance < distances[j]) {
          distances[j] = distance;
          predecessors[j] = row;
        }
        if (nearest < 0 || distances[j] < distances[nearest]) nearest = j;
      }
      isSettled[nearest] = true;
    }
    for (Index j = 0; j < size; ++j) {
      if (isSettled[j]) prices[j] += distances[j] - distances[nearest];
    }
    for (Index j = nearest; j >= 0;) {
      const Index row = owners[j] = predecessors[j];
      std::swap(j, matches[row]);
    }
  }
  return matches;
}

}  // namespace exemplars::archetypes
