#pragma once

#include "core/types.h"

namespace exemplars::kmedoids {

// Thrown where k sites cannot serve every client. TypeScript words the error, since it has the
// clients' names: see Infeasibility in lib/schema/location.ts for the meaning of each field.
struct Infeasible {
  const char* reason;
  Index k = 0;
  Index client = -1;
  double demand = 0, capacity = 0;
  bool isProven = true;
};

}  // namespace exemplars::kmedoids
