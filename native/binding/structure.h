#pragma once

#include "algorithms/kmedoids/kmedoids.h"
#include "algorithms/structure/structure.h"
#include "binding/record.h"
#include "core/deadline.h"

namespace exemplars::kmedoids {

// Adds the verdict on structure where k was chosen and time remains. `items` are a Space, or rows
// and a metric.
Record withStructure(Context& context, Record record, const Clustering& result,
                     const Request& request, const auto&... items) {
  if (!request.needsSilhouette ||
      result.fit.diagnostics.terminationReason == TerminationReason::kTimeLimit)
    return record;
  using enum structure::Verdict;
  DeadlineContext limited(context);
  limited.setDeadline(request.deadline);
  try {
    const structure::Verdict verdict = structure::judgeStructure(
        limited, items...,
        {std::ssize(result.fit.medoids), std::ranges::max(result.silhouettes), request.seed});
    if (verdict != kUnknown) record.emplace_back("hasStructure", verdict != kNoise);
    record.emplace_back("needsStandardize", verdict == kClustersIfStandardized);
  } catch (const DeadlineExceeded&) {
    return record;
  }
  return record;
}

}  // namespace exemplars::kmedoids
