#include "algorithms/kmedoids/previous_model.h"

#include <queue>
#include <unordered_set>

#include "algorithms/medoid/loops.h"

namespace exemplars::kmedoids {
namespace {

// For each medoid, the first candidate with the same values, or -1. This is usually all of them,
// and costs a comparison or two for each pair in place of a distance.
Items findEqualRows(Context& context, const Points& rows, const Points& medoids,
                    const Items& candidates) {
  const Index count = candidates.empty() ? rows.rows : std::ssize(candidates);
  const auto getRow = [&](Index position) {
    return candidates.empty() ? position : candidates[position];
  };
  std::vector<std::pair<double, Index>> firstValues;
  for (Index label = 0; label < medoids.rows; ++label) {
    firstValues.emplace_back(medoids.at(label, 0), label);
  }
  std::ranges::sort(firstValues);
  Items result(medoids.rows, -1);
  forEachIndex(context, count, [&](Index position) {
    const Index row = getRow(position);
    const double value = rows.at(row, 0);
    auto entry = std::ranges::lower_bound(firstValues, std::pair(value, Index{0}));
    for (; entry != firstValues.end() && entry->first == value; ++entry) {
      const Index label = entry->second;
      if (result[label] >= 0) continue;
      context.throwIfCancelled();
      Index column = 1;
      while (column < rows.columns && rows.at(row, column) == medoids.at(label, column)) ++column;
      if (column == rows.columns) result[label] = row;
    }
  });
  return result;
}

}  // namespace

void NearestCandidatePass::Result::merge(const Result& later) {
  rows = (later.distances < distances).select(later.rows, rows);
  distances = distances.min(later.distances);
}

NearestCandidatePass::Result NearestCandidatePass::operator()(const Block& block) const {
  Result result{Array<double>::Constant(points.rows(), -1),
                Array<double>::Constant(points.rows(), kInfinity)};
  forEachChunk(transform, block, [&](const Chunk& chunk) {
    for (Index point = 0; point < points.rows(); ++point) {
      block.context.throwIfCancelled();
      const PerRow distances = chunk.distances(&points.coeffRef(point, 0));
      forEachCandidate(candidates, chunk, [&](Index row) {
        if (!(distances[row] < result.distances[point])) return;
        result.distances[point] = distances[row];
        result.rows[point] = static_cast<double>(chunk.first() + row);
      });
    }
  });
  return result;
}

PreviousModel::PreviousModel(Context& context, const Space& space, const Items& items,
                             const Items& labels, const Items& candidates)
    : context_(context) {
  prepareDistances_ = [&context, &space](const Items& sources, const Items& targets) {
    return [&context, &space, sources, targets](Index source) {
      Array<double> distances(targets.size());
      space.computePartialRow(context, sources[source], targets, distances.data());
      return distances;
    };
  };
  std::vector<Match> matches;
  for (Index i = 0; i < std::ssize(labels); ++i) {
    Match& match = matches.emplace_back(Match{0, labels[i], items[i]});
    if (candidates.empty() || std::ranges::binary_search(candidates, items[i])) continue;
    context.throwIfCancelled();
    Index nearest = 0;
    match.distance = prepareDistances_({items[i]}, candidates)(0).minCoeff(&nearest);
    match.item = candidates[nearest];
  }
  keepDistinct(std::move(matches));
}

PreviousModel::PreviousModel(Context& context, const Dataset& data,
                             const MetricTransform& transform, const Points& medoids,
                             const Items& candidates)
    : context_(context) {
  if (medoids.rows == 0) return;
  prepareDistances_ = [&context, &data, &transform](const Items& sources, const Items& targets) {
    return [&transform, points = toPoints(transform, data.gather(context, sources).points()),
            rows = data.gather(context, targets)](Index source) {
      Array<double> distances(rows.values.rows());
      forEachChunk(transform, rows.points(), 0, [&](const Chunk& chunk) {
        distances.segment(chunk.first(), chunk.size()) =
            chunk.distances(&points.coeffRef(source, 0));
      });
      return distances;
    };
  };
  const Items equalRows = data.inMemory()
                              ? findEqualRows(context, *data.inMemory(), medoids, candidates)
                              : Items(medoids.rows, -1);
  std::vector<Match> matches;
  Items missingLabels;
  for (Index label = 0; label < medoids.rows; ++label) {
    if (equalRows[label] < 0) {
      missingLabels.push_back(label);
    } else {
      matches.push_back({0, label, equalRows[label]});
    }
  }
  if (!missingLabels.empty()) {
    const Sample missing = MemoryDataset(medoids).gather(context, missingLabels);
    const auto [rows, distances] = data.run(
        context,
        NearestCandidatePass{transform, toPoints(transform, missing.points()), candidates});
    for (Index i = 0; i < rows.size(); ++i) {
      if (!(rows[i] >= 0 && rows[i] < data.rows())) continue;
      matches.push_back({distances[i], missingLabels[i], static_cast<Index>(rows[i])});
    }
  }
  keepDistinct(std::move(matches));
}

void PreviousModel::keepDistinct(std::vector<Match> matches) {
  std::erase_if(matches, [](const Match& match) { return std::isnan(match.distance); });
  std::ranges::sort(matches, std::less{});
  std::unordered_set<Index> taken;
  for (const Match& match : matches) {
    if (!taken.insert(match.item).second) continue;
    medoids_.push_back(match.item);
    labels_.push_back(match.label);
  }
}

Items PreviousModel::createStart(const Constraints& constraints, Index k) const {
  Items start = medoids_;
  for (const Index item : constraints.fixed()) {
    context_.throwIfCancelled();
    if (std::ranges::count(medoids_, item) > 0) continue;
    if (std::ssize(start) < k) {
      start.push_back(item);
      continue;
    }
    const Array<double> distances = prepareDistances_({item}, start)(0);
    Index nearest = -1;
    for (Index slot = 0; slot < k; ++slot) {
      const bool isNearer = nearest < 0 || distances[slot] < distances[nearest];
      if (isNearer && constraints.canRemove(start[slot])) nearest = slot;
    }
    start[nearest] = item;
  }
  return start;
}

Items PreviousModel::renumber(const Items& medoids) const {
  Items result(medoids.size(), -1), sources, sourceLabels, targets;
  std::unordered_set<Index> unnumbered(medoids.begin(), medoids.end());
  for (std::size_t i = 0; i < medoids_.size(); ++i) {
    if (unnumbered.erase(medoids_[i])) {
      result[labels_[i]] = medoids_[i];
    } else {
      sources.push_back(medoids_[i]);
      sourceLabels.push_back(labels_[i]);
    }
  }
  const auto isUnnumbered = [&](Index item) { return unnumbered.contains(item); };
  std::ranges::copy_if(medoids, std::back_inserter(targets), isUnnumbered);

  if (!sources.empty()) {
    const DistanceRow computeDistances = prepareDistances_(sources, targets);
    // Here `label` is a position in `sources`.
    std::priority_queue<Match, std::vector<Match>, std::greater<>> queue;
    const auto pushNearest = [&](Index source) {
      context_.throwIfCancelled();
      const Array<double> distances = computeDistances(source);
      Match nearest{kInfinity, source, -1};
      for (Index i = 0; i < distances.size(); ++i) {
        if (distances[i] < nearest.distance && isUnnumbered(targets[i]))
          nearest = {distances[i], source, targets[i]};
      }
      if (nearest.item >= 0) queue.push(nearest);
    };
    for (Index source = 0; source < std::ssize(sources); ++source) pushNearest(source);
    while (!queue.empty()) {
      const Match match = queue.top();
      queue.pop();
      if (unnumbered.erase(match.item)) {
        result[sourceLabels[match.label]] = match.item;
      } else {
        pushNearest(match.label);
      }
    }
  }

  auto unused = result.begin();
  for (const Index item : targets) {
    if (isUnnumbered(item)) *(unused = std::find(unused, result.end(), -1)) = item;
  }
  return result;
}

}  // namespace exemplars::kmedoids
