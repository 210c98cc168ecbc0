// A sample of rows in the caller's units, for estimates of quantiles.
#pragma once

#include "core/standardizer.h"

namespace exemplars::archetypes {

struct RowSample : Sample {
  std::vector<Index> indices;
  bool isWhole = false;
};

// All rows if there are at most `size`. The weights are finite and sum to 1; some may be 0.
RowSample drawRowSample(Context& context, const Dataset& data, const Standardizer& scaler,
                        Index size, std::uint64_t seed);

}  // namespace exemplars::archetypes
