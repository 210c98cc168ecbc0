// From a run-time Metric to its definition.
#pragma once

#include <cstdlib>

// CMake generates this from the headers in metrics/definitions.
#include "metric_list.h"
#include "metrics/metric.h"

namespace exemplars {

// Calls visitor(Definition{}).
template <class Visitor>
decltype(auto) visitMetric(Metric metric, const Visitor& visitor) {
  std::uint32_t index = 0;
#define EXEMPLARS_VISIT(name, Definition) \
  if (metric.index == index++) return visitor(metrics::Definition{});
  EXEMPLARS_FOR_EACH_METRIC(EXEMPLARS_VISIT)
#undef EXEMPLARS_VISIT
  std::abort();
}

}  // namespace exemplars
