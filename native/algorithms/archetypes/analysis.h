// Fits a model: restarts, ranges of k, and fits on a coreset alone.
#pragma once

#include "algorithms/archetypes/model.h"
#include "algorithms/coreset/coreset.h"

namespace exemplars::archetypes {

struct FitOptions {
  Index minK = 1, maxK = 1;
  bool standardize = false;
  std::optional<coreset::Request> coreset;
  Points init;                  // Initial archetypes in the caller's units, or
  std::vector<Index> initRows;  // as rows of the data. Both may be empty.
  bool isArchetypoids = false, isRobust = false;
  Index restarts = 1;
  Index refitCount = 0;  // Of the bootstrap.
  Stopping stopping{};
  std::uint64_t seed = 0;
  ArchetypeTuning tuning;
};

// Fits each k of the range, and returns the model of `k`.
Model fitModel(Context& context, const Dataset& data, Index k, const FitOptions& options);

double estimateSeconds(const Dataset& data, const FitOptions& options);

}  // namespace exemplars::archetypes
