#include "algorithms/selection/diversity.h"

#include "algorithms/selection/heap.h"
#include "metrics/chunk.h"

namespace exemplars::selection {
namespace {

// The rows that Chunk measures at once.
constexpr Index kPicksPerChunk = 4;
// More candidates in a batch are more often covered or overtaken before their turn.
constexpr Index kMaxBatchSize = 768, kPicksPerBatchEntry = 4;

// The picks as chunks, to measure one item against several of them.
class PickChunks {
 public:
  explicit PickChunks(const GatheredSpace& space) : space_(space) {}

  void add(Index pick) {
    if (groups_.empty() || std::ssize(groups_.back()->picks) == kPicksPerChunk) {
      groups_.emplace_back(new Group);
    }
    Group& group = *groups_.back();
    group.picks.push_back(pick);
    group.chunk.emplace(space_.transform(), gatherRows(space_.rows(), group.picks, group.buffer),
                        pick);
  }

  // The least distance from `point` to the picks of the chunk that holds pick number `position`,
  // which is advanced to the end of that chunk.
  double measureNext(const double* point, Index& position) const {
    const Chunk& chunk = *groups_[position / kPicksPerChunk]->chunk;
    position += chunk.size() - position % kPicksPerChunk;
    return chunk.distances(point).minCoeff();
  }

 private:
  struct Group {
    std::vector<Index> picks;
    Bytes buffer;
    std::optional<Chunk> chunk;
  };

  const GatheredSpace& space_;
  std::vector<std::unique_ptr<Group>> groups_;
};

}  // namespace

Selection selectByScan(Context& context, const Space& space, const Objective& objective,
                       std::span<const Index> seeds) {
  const Index size = space.size();
  context.reserveMemory(28.0 * size, "the distances from the picks");
  Selection result{{}, std::vector<std::int32_t>(size), Array<double>::Constant(size, kInfinity)};
  auto& [picks, labels, distances] = result;
  Array<double> row(size), values = Array<double>::Constant(size, kInfinity);
  for (Index pick = seeds[0]; pick >= 0;) {
    context.reportProgress("selecting", 1.0 * picks.size() / objective.maxPicks());
    const auto label = static_cast<std::int32_t>(picks.size());
    picks.push_back(pick);
    space.computeRow(context, pick, row.data());
    distances[pick] = 0;
    labels[pick] = label;
    values[pick] = -kInfinity;
    Entry best{-kInfinity, -1};
    for (Index item = 0; item < size; ++item) {
      if (row[item] < distances[item]) {
        distances[item] = row[item];
        labels[item] = label;
        values[item] =
            objective.isCovered(row[item]) ? -kInfinity : objective.getValue(item, row[item]);
      }
      if (values[item] > best.value) best = {values[item], item};
    }
    Entry bestPreferred{-kInfinity, -1};
    for (const Index item : objective.preferred()) {
      if (values[item] > bestPreferred.value) bestPreferred = {values[item], item};
    }
    if (bestPreferred.item >= 0) best = bestPreferred;
    if (std::ssize(picks) == objective.maxPicks()) break;
    pick = picks.size() < seeds.size() ? seeds[picks.size()] : best.item;
  }
  return result;
}

Selection selectLazily(Context& context, const GatheredSpace& space, const Objective& objective,
                       std::span<const Index> seeds) {
  context.reserveMemory(32.0 * space.size(), "the distances from the picks");
  Array<double> distances(space.size()), point(space.transform().dimensions);
  space.computeRow(context, seeds[0], distances.data());
  std::vector<Index> picks(seeds.begin(), seeds.end());
  std::vector<Entry> entries(space.size());
  for (Index item = 0; item < space.size(); ++item) {
    entries[item] = {objective.getValue(item, distances[item]), item};
  }
  for (const Index seed : seeds) entries[seed].item = -1;
  std::erase_if(entries, [](const Entry& entry) { return entry.item < 0; });
  Heap heap(std::move(entries));

  // Neither the chunks nor an entry's pickCount include the first pick.
  PickChunks chunks(space);
  for (const Index seed : seeds.subspan(1)) chunks.add(seed);
  while (std::ssize(picks) < objective.maxPicks()) {
    context.throwIfCancelled();
    Entry entry = heap.pop();
    const Index item = entry.item, pickCount = std::ssize(picks) - 1;
    if (entry.pickCount == pickCount) {
      picks.push_back(item);
      chunks.add(item);
      continue;
    }
    Chunk(space.transform(), space.rows().slice(item, 1), item).copyPoint(0, point.data());
    do {
      distances[item] =
          std::min(distances[item], chunks.measureNext(point.data(), entry.pickCount));
      entry.value = objective.getValue(item, distances[item]);
    } while (entry.pickCount < pickCount && (heap.empty() || heap.top() < entry));
    heap.push(entry);
  }
  return {std::move(picks)};
}

void selectByNeighbours(Context& context, Assignment& assignment, const Objective& objective) {
  const Index size = assignment.space().size();
  const double* distances = assignment.distances();
  std::vector<Entry> entries(size);
  for (Index item = 0; item < size; ++item) {
    entries[item] = {objective.getValue(item, distances[item]), item};
  }
  Heap heap(std::move(entries));

  const auto popBest = [&]() -> std::optional<Entry> {
    while (!heap.empty()) {
      context.throwIfCancelled();
      const Entry entry = heap.pop();
      const double value = objective.getValue(entry.item, distances[entry.item]);
      if (assignment.isPicked(entry.item) || objective.isCovered(distances[entry.item])) {
        assignment.evict(entry.item);
      } else if (value < entry.value) {
        heap.push({value, entry.item});
      } else {
        return entry;
      }
    }
    return std::nullopt;
  };
  // Each list is prefetched at most once, since it may be too long for the cache.
  std::vector<bool> isPrefetched(size);
  const auto prefetchLists = [&](Index pick) {
    const Index batchSize = std::min(kMaxBatchSize, assignment.pickCount() / kPicksPerBatchEntry);
    std::vector<Entry> popped;
    std::vector<Index> batch{pick};
    while (std::ssize(popped) < batchSize) {
      const std::optional<Entry> entry = popBest();
      if (!entry) break;
      popped.push_back(*entry);
      if (!isPrefetched[entry->item]) batch.push_back(entry->item);
      isPrefetched[entry->item] = true;
    }
    for (const Entry& entry : popped) heap.push(entry);
    assignment.refresh(batch, [](Index, std::span<const Neighbour>) {});
  };

  for (bool areListsShort = false; assignment.pickCount() < objective.maxPicks();) {
    context.reportProgress("selecting", 1.0 * assignment.pickCount() / objective.maxPicks());
    const std::optional<Entry> best = popBest();
    if (!best) break;
    if (areListsShort && !isPrefetched[best->item]) prefetchLists(best->item);
    const Improvements improvements = assignment.findImprovements(best->item);
    // A list that does not fit in the cache would be searched for in vain.
    areListsShort = 2 * std::ssize(improvements.items) <= assignment.maxListLength();
    assignment.addPick(improvements);
  }
}

}  // namespace exemplars::selection
