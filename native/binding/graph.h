// The part of a request that describes a graph, which medoids and k-medoids share.
#pragma once

#include "binding/medoid.h"

namespace exemplars {

// Reads the request that packGraph() made. Call the result inside the job, since it scans the
// weights.
SpaceMaker readGraphSpace(const Arguments& in);

}  // namespace exemplars
