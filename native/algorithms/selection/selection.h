// Greedy selection of a ranked subset. With D(j) the distance from the nearest pick to item j, each
// step picks the item c that maximizes
//
//   coverage  Σ w(j)·max(0, D(j) − dist(c, j)); with a radius, the uncovered weight within it
//   mmr       λ·score(c) + (1 − λ)·D(c)  (Carbonell and Goldstein, 1998)
//   maxmin    D(c)  (Gonzalez, 1985)
//
// Ties go to the lowest index. With a radius, only uncovered items are picked, until none is left.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "algorithms/selection/tuning.h"
#include "core/diagnostics.h"
#include "core/points.h"
#include "metrics/metric.h"
#include "spaces/space.h"

namespace exemplars::selection {

enum class Method { kCoverage, kMmr, kMaxMin };

struct Request {
  Method method;
  Index maxPicks;                // From 1 to the number of items.
  std::optional<double> radius;  // In the caller's units.
  std::vector<Index> fixed;      // Distinct, and at most maxPicks.
  std::span<const double> scores;
  double lambda;
  Tuning tuning;
  // In ascending order. Other items are picked only once none of these is left. Empty for all.
  std::vector<Index> preferred{};

  // Whether an item's value depends on its own distance from the picks.
  bool ranksByDistance() const {
    return method == Method::kMaxMin || (method == Method::kMmr && lambda < 1);
  }
};

struct Selection {
  std::vector<Index> picks;
  // With a radius: the position of each item's nearest pick, and its working distance.
  std::vector<std::int32_t> labels{};
  Array<double> distances{};
};

// `indices` has maxPicks entries. The others have one for each item with a radius, or else none.
struct Output {
  std::span<double> indices;
  std::span<std::int32_t> labels;
  std::span<double> distances;
};

// The result's `iterations` is the number of picks.
Diagnostics selectExemplars(Context& context, const Space& space, Request request,
                            const Output& output);
Diagnostics selectExemplars(Context& context, const Points& rows, Metric metric,
                            const Request& request, const Output& output);

// The run time, for the scheduler. `columns` is 0 for a Space.
double estimateSeconds(const Request& request, Index size, Index columns);

}  // namespace exemplars::selection
