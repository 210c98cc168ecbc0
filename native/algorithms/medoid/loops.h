// Loops over rows and candidates.
#pragma once

#include "algorithms/medoid/ranking.h"
#include "metrics/chunk.h"

namespace exemplars {

// Calls visit(index) for each index in [0, count) on this thread, and checks for cancellation.
template <class Visitor>
void forEachIndex(Context& context, Index count, const Visitor& visit) {
  constexpr Index kCheckInterval = 4096;
  for (Index first = 0; first < count; first += kCheckInterval) {
    context.throwIfCancelled();
    const Index end = std::min(first + kCheckInterval, count);
    for (Index index = first; index < end; ++index) visit(index);
  }
}

// Calls visit(index) for each candidate among `size` items.
template <class Visitor>
void forEachCandidate(Context& context, const Query& query, Index size, const Visitor& visit) {
  forEachIndex(context, query.getCandidateCount(size),
               [&](Index position) { visit(query.getCandidate(position)); });
}

// Calls visit(row) for each row of the chunk that is a candidate. `candidates` is as in Query.
template <class Visitor>
void forEachCandidate(std::span<const Index> candidates, const Chunk& chunk, const Visitor& visit) {
  for (Index row = 0; candidates.empty() && row < chunk.size(); ++row) visit(row);
  auto next = std::ranges::lower_bound(candidates, chunk.first());
  for (; next != candidates.end() && *next < chunk.first() + chunk.size(); ++next) {
    visit(*next - chunk.first());
  }
}

}  // namespace exemplars
