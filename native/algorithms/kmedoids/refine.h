// Alternation in passes. A cluster's medoid is almost always among the few rows nearest its centre,
// so one pass finds those, and the next evaluates them exactly.
#pragma once

#include "algorithms/kmedoids/coreset.h"

namespace exemplars::kmedoids {

// The coreset gains the rows that the first pass finds. The medoids are returned in ascending
// order.
Fit refine(const CoresetTask& task, Coreset& coreset, Precision precision, Items medoids);

}  // namespace exemplars::kmedoids
