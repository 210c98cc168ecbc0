#include "algorithms/graph/dynamic_graph.h"

#include "spaces/graph/cancellation_poller.h"

namespace exemplars::graph {
namespace {

// Merges the entries from `begin` on that have the same neighbour.
template <class T>
void mergeOppositeArcs(std::vector<Edge<T>>& pool, Index begin) {
  std::sort(pool.begin() + begin, pool.end(), [](auto& a, auto& b) { return a.to < b.to; });
  Index end = begin;
  for (Index index = begin; index < std::ssize(pool); ++index) {
    if (end == begin || pool[end - 1].to != pool[index].to) {
      pool[end++] = pool[index];
      continue;
    }
    T* const length = pool[end - 1].length;
    for (const int orientation : {0, 1})
      length[orientation] = std::min(length[orientation], pool[index].length[orientation]);
  }
  pool.resize(end);
}

}  // namespace

template <class T>
DynamicGraph<T>::DynamicGraph(Context& context, const CsrGraph& input, Leg leg)
    : lists_(input.size()), pools_(ceilDiv(input.size(), kBlockSize)) {
  const std::vector<Node>& order = input.bfsOrder();
  const std::vector<Node>& ranks = input.bfsRanks();
  context.parallelForRanges(size(), kBlockSize, [&](Node first, Node count) {
    CancellationPoller poller(context);
    std::vector<Edge<T>> pool;
    // Spare capacity for shortcuts. Untouched pages use no physical memory.
    pool.reserve((input.isDirected() ? 6 : 4) * input.arcCount() * count / size());
    for (Node node = first; node < first + count; ++node) {
      const auto appendArcs = [&](const Adjacency& arcs, bool forward, bool backward) {
        for (Index arc = arcs.offsets[order[node]], end = arcs.offsets[order[node] + 1]; arc < end;
             ++arc) {
          const T length = arcs.length(arc);
          pool.push_back(
              {ranks[arcs.heads[arc]],
               {forward ? length : kUnreachable<T>, backward ? length : kUnreachable<T>}});
        }
      };
      const std::uint32_t begin = pool.size();
      appendArcs(*leg.forward, true, !input.isDirected());
      if (input.isDirected()) {
        appendArcs(*leg.backward, false, true);
        mergeOppositeArcs(pool, begin);
      }
      const int degree = pool.size() - begin;
      lists_[node] = {begin, degree, degree};
      poller.poll(degree);
    }
    pools_[getBlockIndex(first)] = std::move(pool);
  });
}

template <class T>
void DynamicGraph<T>::growList(List& list, std::vector<Edge<T>>& pool) {
  const std::uint32_t begin = pool.size();
  list.capacity = 2 * list.capacity + 2;
  pool.resize(begin + list.capacity);
  std::copy_n(pool.begin() + list.begin, list.size, pool.begin() + begin);
  list.begin = begin;
}

template class DynamicGraph<float>;
template class DynamicGraph<double>;

}  // namespace exemplars::graph
