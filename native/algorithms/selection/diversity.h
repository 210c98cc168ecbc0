// MMR and maxmin, in which an item's value depends only on its score and on its distance from the
// nearest pick. The three routes give the same picks. Each starts from `seeds`, at least one.
#pragma once

#include "algorithms/selection/assignment.h"

namespace exemplars::selection {

class Objective {
 public:
  // `radius` is a working distance, or negative for none. It borrows the space and the request.
  Objective(const Space& space, const Request& request, double radius)
      : space_(space), request_(request), radius_(radius) {}

  Index maxPicks() const { return request_.maxPicks; }
  std::span<const Index> preferred() const { return request_.preferred; }
  bool isCovered(double distance) const { return distance <= radius_; }

  double getValue(Index item, double distance) const {
    if (request_.method == Method::kMaxMin) return distance;
    const double relevance = request_.lambda * request_.scores[item];
    if (!request_.ranksByDistance()) return relevance;
    return relevance + (1 - request_.lambda) * space_.unscale(distance);
  }

 private:
  const Space& space_;
  const Request& request_;
  double radius_;
};

// One distance row for each pick.
Selection selectByScan(Context& context, const Space& space, const Objective& objective,
                       std::span<const Index> seeds);

// After one distance row, measures an item only while it is the best. It takes no radius.
Selection selectLazily(Context& context, const GatheredSpace& space, const Objective& objective,
                       std::span<const Index> seeds);

// For many picks: searches for the neighbours of the likely next ones in batches. The seeds are
// those of `assignment`.
void selectByNeighbours(Context& context, Assignment& assignment, const Objective& objective);

}  // namespace exemplars::selection
