// The geometric median: the point x, anywhere, of least E(x) = Σ w·|x − x_j|.
//
// Weiszfeld's step, as Vardi and Zhang (2000) extended it to data points, is the initial step of
// L-BFGS. Iterates converge slowly to a median that is a data point, so the nearest row is also
// evaluated directly.
#pragma once

#include "core/dataset.h"
#include "core/diagnostics.h"

namespace exemplars {

struct GeometricMedian {
  Array<double> point;
  double energy;
  Diagnostics diagnostics;  // `iterations` counts passes.
};

struct GeometricMedianTuning {
  Index historySize = 8;        // Steps that L-BFGS stores. With 0, only Weiszfeld's are taken.
  double curvatureLimit = 0.9;  // Wolfe's c₂: lower values take more passes in each line search.
  Index smoothSteps = 5;  // Until a smooth problem would be solved, trying rows wastes passes.
  EXEMPLARS_FIELDS(historySize, curvatureLimit, smoothSteps)
};

// Stops once the least subgradient is no longer than `tolerance`, which proves the energy to be
// within a factor 1 + 2·tolerance of the least, or once float64 has no point closer.
GeometricMedian findGeometricMedian(Context& context, const Dataset& data, double tolerance,
                                    Index maxPasses, const GeometricMedianTuning& tuning);

inline double estimateGeometricMedianSeconds(const Dataset& data) {
  return 5e-9 * data.rows() * (data.columns() + 4);
}

}  // namespace exemplars
