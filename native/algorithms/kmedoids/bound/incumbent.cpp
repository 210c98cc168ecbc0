#include "algorithms/kmedoids/bound/incumbent.h"

#include <cmath>

namespace exemplars::kmedoids {

// A sum of n terms is off by at most n·2⁻⁵³ of their magnitudes. A bound nests sums over clients in
// one over sites, and the loss that it is compared with has the error of a sum over clients.
Incumbent::Incumbent(Context& context, const NeighbourLists& lists, SiteSolution solution,
                     const Items& fixedSites, double maxGap)
    : lists_(lists),
      search_(context, lists, fixedSites),
      best_(std::move(solution)),
      relativeError_((lists.clientCount() + std::ssize(best_.sites) + 64.0) * 0x1p-52),
      minGap_(std::max(kOptimalityTolerance, 16 * relativeError_)),
      targetGap_(std::max(maxGap - minGap_, minGap_)) {}

double Incumbent::correctRounding(double bound, double magnitude) const {
  const double granularity = lists_.granularity();
  bound -= relativeError_ * magnitude;
  return granularity > 0 ? std::ceil(bound / granularity) * granularity : bound;
}

double Incumbent::getDiscardedBound() const {
  return std::min({minDiscardedBound_, correctRounding(loss(), loss()), loss()});
}

// The loss of `solution` may count clients at their caps.
void Incumbent::offer(SiteSolution solution) {
  if (solution.loss >= loss()) return;
  for (Index client = 0; client < lists_.clientCount(); ++client) {
    if (solution.nearestSites[client] >= 0 || !lists_.canRaiseCap(client)) continue;
    solution = lists_.evaluateExactly(solution.sites);
    break;
  }
  if (solution.loss < loss()) best_ = std::move(solution);
}

void Incumbent::searchFrom(const Items& sites, const Items& candidates) {
  SiteSolution solution = search_.descend(sites, candidates);
  const bool isBetter = solution.loss < loss();
  const std::optional<Items> child = isBetter ? recombine(solution, best_, lists_.siteCount())
                                              : recombine(best_, solution, lists_.siteCount());
  offer(std::move(solution));
  if (child) offer(search_.descend(*child, candidates));
}

// The leaf is then no better than the incumbent, whose bound covers it.
void Incumbent::evaluateLeaf(const Items& sites) { offer(search_.descend(sites, {})); }

}  // namespace exemplars::kmedoids
