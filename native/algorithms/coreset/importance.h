// Every sampler draws a row x of weight w in proportion to
//
//   w·(slope·|x - c|² + base[c]),   where c is the centre nearest to x.
#pragma once

#include "core/standardizer.h"

namespace exemplars::coreset {

using namespace linear_algebra;

struct Centres {
  Matrix<double> rows;  // Scaled. If empty, the only centre is the mean.
  PackedVectors vectors;
  Array<double> squaredNorms;
  EXEMPLARS_FIELDS(rows, vectors, squaredNorms)

  Centres() = default;
  Centres(Matrix<double> centres, Index columns)
      : rows(std::move(centres)),
        vectors(rows, columns),
        squaredNorms(rows.rowwise().squaredNorm()) {}
};

// Scaled so that it sums to 1 over the data, with weights as fractions of their total.
struct Importance {
  Centres centres;
  double slope = 0;
  Array<double> base;
  EXEMPLARS_FIELDS(centres, slope, base)
};

// The weight of each centre's rows and their summed squared distance from it, in scaled units.
struct ClusterPass {
  struct Result {
    Array<double> weight, cost;
    EXEMPLARS_FIELDS(weight, cost)
    void merge(const Result& later) {
      weight += later.weight;
      cost += later.cost;
    }
  };

  Standardizer scaler;
  Centres centres;
  EXEMPLARS_FIELDS(scaler, centres)

  Result operator()(const Block& block) const;
};

struct Draw {
  Index row;
  double importance;  // Of the row, for each unit of its weight.
  EXEMPLARS_FIELDS(row, importance)
};

// Each row is a Poisson process whose rate is its importance. The events are then independent draws
// with replacement, for any partition into blocks.
struct DrawPass {
  struct Result {
    std::vector<Draw> draws;
    EXEMPLARS_FIELDS(draws)
    void merge(const Result& later) {
      draws.insert(draws.end(), later.draws.begin(), later.draws.end());
    }
  };

  Standardizer scaler;
  Importance importance;
  double horizon;  // The time at which to stop, which is the expected number of events.
  std::uint64_t seed;
  EXEMPLARS_FIELDS(scaler, importance, horizon, seed)

  Result operator()(const Block& block) const;
};

// Makes `count` independent draws in one pass, and returns them in row order.
std::vector<Draw> drawRows(Context& context, const Dataset& data, const Standardizer& scaler,
                           const Importance& importance, Index count, std::uint64_t seed);

}  // namespace exemplars::coreset
