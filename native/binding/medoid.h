// The parts of a medoid request and result that graphs and k-medoids share.
#pragma once

#include "algorithms/medoid/medoid.h"
#include "binding/items.h"

namespace exemplars {

Metric readMetric(const Arguments& in);

// Reads the items, precomputed matrix or distance callback that packItems() packed. Returns null
// for points in a Metric. Call the result inside the job, since it scans the weights.
using SpaceMaker = std::function<std::unique_ptr<Space>(Context&)>;
SpaceMaker readSpace(const Arguments& in);

// Reads `query` and `tuning`.
Query readQuery(const Arguments& in, Index size);

// The result that unpackMedoids() reads.
Record toRecord(const Medoids& medoids);

}  // namespace exemplars
