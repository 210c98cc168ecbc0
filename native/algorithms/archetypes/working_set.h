// The rows that the solver holds in memory, and a fit to them.
#pragma once

#include "algorithms/archetypes/tuning.h"
#include "core/standardizer.h"

namespace exemplars::archetypes {

using namespace linear_algebra;

struct Problem {
  Context& context;
  const Dataset& data;
  const Standardizer& scaler;      // Defines the units of the fit.
  const Standardizer& meanScaler;  // For coresets. It differs only for far outliers (outliers.h).
  const ArchetypeTuning& tuning;
};

struct Source {
  Index index;  // Of a row of the data set.
  double weight;
};

inline std::vector<Index> getIndices(std::span<const Source> sources) {
  std::vector<Index> indices;
  for (const Source& source : sources) indices.push_back(source.index);
  return indices;
}

struct Fit {
  Matrix<double> archetypes;  // Padded, scaled rows, each the mixture of its sources.
  std::vector<std::vector<Source>> sources;

  Index size() const { return archetypes.rows(); }
};

// All rows, or a weighted sample of them. Rows of weight 0 serve only as candidate sources.
struct WorkingSet {
  // Rows with their fractions of the total weight. Duplicates are merged.
  using Members = std::vector<Source>;

  const ArchetypeTuning* tuning = nullptr;
  Index columns = 0;
  bool isWhole = false;
  Index lossRows = 0;          // The leading rows. The others have weight 0.
  std::vector<Index> indices;  // Ascending within both parts.
  std::vector<double> weights;
  Matrix<double> rows;  // Padded and scaled.
  Array<double> squaredNorms;

  static WorkingSet loadAll(const Problem& problem);
  static WorkingSet loadMembers(const Problem& problem, Members members);

  // The same rows in size() coordinates, by a Cholesky factorization of their Gram matrix. Inner
  // products are preserved to kGramResolution of the squared norms.
  WorkingSet reduceColumns(Context& context) const;

  Index size() const { return rows.rows(); }
  Index findPosition(Index index) const;

  // Merges part(first, count) over ranges of the first `rowCount` rows, whose size depends on the
  // cost of k archetypes.
  template <class Part>
  auto parallelReduce(Context& context, Index rowCount, Index k, const Part& part) const {
    const Index step = getTaskRows(rowCount, k);
    return context.parallelReduce(ceilDiv(rowCount, step), [&](Index task, int) {
      return part(task * step, std::min(step, rowCount - task * step));
    });
  }

  // Calls body(first, count) for the tiles of a range of rows.
  template <class Body>
  static void forEachTile(Context& context, Index first, Index count, const Body& body) {
    for (const Index end = first + count; first < end; first += kTileRows) {
      context.throwIfCancelled();
      body(first, std::min(kTileRows, end - first));
    }
  }

  // Sets archetype j to the row at `position`. If j is fit.size(), appends it.
  void setArchetype(Fit& fit, Index j, Index position) const;

  // Recomputes the archetypes from their sources, in the coordinates of this set.
  void mixSources(Fit& fit) const;

 private:
  Index getTaskRows(Index rowCount, Index k) const;
};

}  // namespace exemplars::archetypes
