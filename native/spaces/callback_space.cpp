#include "spaces/callback_space.h"

#include <cstring>
#include <deque>

#include "core/error.h"
#include "core/summary.h"
#include "spaces/tiles.h"

namespace exemplars {
namespace {

// Up to this many items (1 GiB), the matrix of distances is cached.
constexpr Index kMaxCallbackCacheItems = 11'585;
// A request takes as long as about a thousand cheap calls. So all pairs of a group are requested at
// once up to this size: where pruning could save some of them, and where it could not.
constexpr Index kMaxBatchedMetricGroup = 64, kMaxBatchedGroup = 512;
// A request for small groups takes no further group once it has this many pairs.
constexpr Index kGroupBatchPairs = 1 << 15;

// Pairs of items to send to lib/data/distance-callback.ts, and where each distance belongs.
class PairRequest {
 public:
  Index size() const { return std::ssize(destinations_); }

  void add(Index from, Index to, double& destination) {
    pairs_.push_back({static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to)});
    destinations_.push_back(&destination);
  }

  void send(Context& context) const {
    if (pairs_.empty()) return;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(pairs_.data());
    // A deadline makes callHost() throw, and the cache is read again afterwards.
    for (double* destination : destinations_) *destination = -1;
    Bytes response = context.callHost(Bytes(bytes, bytes + pairs_.size() * sizeof(Pair)));
    response.resize(pairs_.size() * sizeof(double));
    for (Index i = 0; i < size(); ++i)
      std::memcpy(destinations_[i], &response[i * sizeof(double)], sizeof(double));
  }

 private:
  struct Pair {
    std::uint32_t from, to;
  };

  std::vector<Pair> pairs_;
  std::vector<double*> destinations_;
};

// A square matrix of the distances requested so far. A row is allocated at its first miss, since a
// pruned search reads few.
class PairCache {
 public:
  // It holds nothing if the whole matrix would not fit.
  PairCache(Context& context, Index size, bool isSymmetric) : isSymmetric_(isSymmetric) {
    if (size > kMaxCallbackCacheItems) return;
    try {
      context.reserveMemory(8.0 * size * size, "a cache of distances");
      rows_.resize(size);
    } catch (const Error&) {
      return;  // The search works without it.
    }
  }

  bool isEnabled() const { return !rows_.empty(); }

  // The cell of a pair. It is negative until it is assigned.
  double& getCell(Index from, Index to) {
    if (isSymmetric_ && !rows_[to].empty() && rows_[to][from] >= 0) return rows_[to][from];
    if (rows_[from].empty()) rows_[from].assign(rows_.size(), -1);
    return rows_[from][to];
  }

 private:
  bool isSymmetric_;
  std::vector<std::vector<double>> rows_;
};

class CallbackSpace : public Space {
 public:
  CallbackSpace(Index size, const double* weights, bool isMetric, bool isCached)
      : Space({size, weights, computeTotalWeight(weights, size), isMetric, isMetric}),
        isCached_(isCached) {}

  double computeRow(Context& context, Index from, double* out) const override {
    computePartialRow(context, from, tiles::createIndexRange(size()), out);
    return computeWeightedMean(out);
  }

  double computeColumn(Context& context, Index to, double* out) const override {
    fetchDistances(context, getCache(context), to, true, tiles::createIndexRange(size()), out);
    return computeWeightedMean(out);
  }

  void computePartialRow(Context& context, Index from, std::span<const Index> targets,
                         double* out) const override {
    fetchDistances(context, getCache(context), from, false, targets, out);
  }

 protected:
  // The distances from `item` to `others`, or with `isInward` from those to it. `cache` may be
  // null. It is indexed by `positions` of items, or by the items themselves if that is null.
  static void fetchDistances(Context& context, PairCache* cache, Index item, bool isInward,
                             std::span<const Index> others, double* out,
                             const Index* positions = nullptr) {
    const bool isCached = cache && cache->isEnabled();
    const auto getPosition = [=](Index index) { return positions ? positions[index] : index; };
    PairRequest request;
    std::vector<double*> cells(others.size());
    for (Index i = 0; i < std::ssize(others); ++i) {
      const Index from = isInward ? others[i] : item, to = isInward ? item : others[i];
      out[i] = from == to ? 0 : -1;
      cells[i] =
          isCached && from != to ? &cache->getCell(getPosition(from), getPosition(to)) : &out[i];
      if (*cells[i] >= 0) continue;
      *cells[i] = 0;  // `others` may list an item twice.
      request.add(from, to, *cells[i]);
    }
    request.send(context);
    for (Index i = 0; i < std::ssize(others); ++i) out[i] = *cells[i];
  }

 private:
  PairCache* getCache(Context& context) const {
    if (isCached_ && !cache_) cache_.emplace(context, size(), traits().isSymmetric);
    return cache_ ? &*cache_ : nullptr;
  }

  bool isCached_;
  mutable std::optional<PairCache> cache_;
};

class GroupedCallbackSpace final : public CallbackSpace {
 public:
  GroupedCallbackSpace(std::span<const std::int32_t> labels, const double* weights, bool isMetric)
      : CallbackSpace(std::ssize(labels), weights, isMetric, false),
        labels_(labels),
        groups_(std::ranges::max(labels) + 1) {
    for (Index item = 0; item < size(); ++item) {
      positions_.push_back(std::ssize(groups_[labels[item]]));
      groups_[labels[item]].push_back(item);
    }
  }

  // `targets` are in the group of `from`.
  void computePartialRow(Context& context, Index from, std::span<const Index> targets,
                         double* out) const override {
    const Index group = labels_[from];
    if (group < firstGroup_ || group >= firstGroup_ + std::ssize(caches_))
      loadGroups(context, group);
    std::optional<PairCache>& cache = caches_[group - firstGroup_];
    fetchDistances(context, cache ? &*cache : nullptr, from, false, targets, out,
                   positions_.data());
  }

 private:
  // Replaces the caches by those of `group` and, while groups are small, of the next ones.
  void loadGroups(Context& context, Index group) const {
    const bool isMetric = traits().isSymmetric;
    caches_.clear();
    firstGroup_ = group;
    PairRequest request;
    for (; group < std::ssize(groups_) && request.size() < kGroupBatchPairs; ++group) {
      context.throwIfCancelled();
      const tiles::Items& members = groups_[group];
      const Index count = std::ssize(members);
      std::optional<PairCache>& cache = caches_.emplace_back();
      const bool isSmall = count <= (isMetric ? kMaxBatchedMetricGroup : kMaxBatchedGroup);
      // Without symmetry, the search reads each pair once.
      if (isSmall || isMetric) cache.emplace(context, count, isMetric);
      if (!isSmall || !cache->isEnabled()) break;
      for (Index from = 0; from < count; ++from) {
        for (Index to = isMetric ? from + 1 : 0; to < count; ++to) {
          if (from != to) request.add(members[from], members[to], cache->getCell(from, to));
        }
      }
    }
    request.send(context);
  }

  std::span<const std::int32_t> labels_;
  std::vector<tiles::Items> groups_;
  tiles::Items positions_;  // Of each item in its group.
  mutable Index firstGroup_ = 0;
  mutable std::deque<std::optional<PairCache>> caches_;  // From firstGroup_ on.
};

}  // namespace

std::unique_ptr<Space> createCallbackSpace(Index size, const double* weights, bool isMetric,
                                           bool isCached) {
  return std::make_unique<CallbackSpace>(size, weights, isMetric, isCached);
}

std::unique_ptr<Space> createGroupedCallbackSpace(std::span<const std::int32_t> labels,
                                                  const double* weights, bool isMetric) {
  return std::make_unique<GroupedCallbackSpace>(labels, weights, isMetric);
}

}  // namespace exemplars
