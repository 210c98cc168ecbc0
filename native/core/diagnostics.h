// How a result was computed. Every call returns this.
#pragma once

#include "core/types.h"

namespace exemplars {

enum class TerminationReason {
  kExact,          // The result is proven optimal.
  kConverged,      // The algorithm's stopping criterion held.
  kMaxIterations,  // A limit on iterations came first.
  kCompleted,      // A sampling method did its fixed amount of work.
  kTimeLimit,      // The caller's time limit came first.
};

struct Diagnostics {
  const char* algorithm = "";  // A string literal, as the docs name it.
  Index iterations = 0;
  TerminationReason terminationReason = TerminationReason::kExact;
};

}  // namespace exemplars
