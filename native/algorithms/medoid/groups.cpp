#include "algorithms/medoid/groups.h"

#include <cstring>
#include <numeric>

#include "algorithms/medoid/loops.h"
#include "algorithms/medoid/table_search.h"
#include "core/error.h"
#include "core/subtask_context.h"
#include "core/sums.h"
#include "spaces/items/item_subspace.h"

namespace exemplars {
namespace {

// Values in one task that searches small groups, and in one that copies rows.
constexpr Index kSearchTaskValues = 1 << 12, kCopyTaskValues = 1 << 16;

// Makes one group's rows contiguous, in their own dtype. Consecutive rows are not copied.
class GroupBuffer {
 public:
  Points gather(Context& context, const Points& rows, std::span<const Index> members) {
    const Index count = members.size(), rowBytes = rows.rowBytes();
    if (members.back() - members.front() + 1 == count) return rows.slice(members.front(), count);
    const Index doubleCount = ceilDiv(count * rowBytes, sizeof(double));
    if (values_.size() < doubleCount) {
      context.reserveMemory(1.0 * count * rowBytes, "a copy of one group");
      values_.resize(doubleCount);
    }
    if (rows.weights && weights_.size() < count) weights_.resize(count);
    char* bytes = reinterpret_cast<char*>(values_.data());
    const auto copyRows = [&](Index first, Index size) {
      for (Index i = first; i < first + size; ++i) {
        std::memcpy(bytes + i * rowBytes, rows.slice(members[i], 1).data, rowBytes);
        if (rows.weights) weights_[i] = rows.weights[members[i]];
      }
    };
    context.parallelForRanges(count, ceilDiv(kCopyTaskValues, rows.columns), copyRows);
    return {bytes, rows.dtype, count, rows.columns, rows.weights ? weights_.data() : nullptr};
  }

 private:
  Array<double> values_, weights_;
};

// The members of one group, as a space of their own.
class GroupSpace final : public Space {
 public:
  GroupSpace(const Space& space, std::span<const Index> members, const Traits& traits)
      : Space(traits), space_(space), members_(members) {}

  double computeRow(Context& context, Index from, double* out) const override {
    space_.computePartialRow(context, members_[from], members_, out);
    return computeWeightedMean(out);
  }
  double unscale(double distance) const override { return space_.unscale(distance); }

 private:
  const Space& space_;
  std::span<const Index> members_;
};

// The items sorted by label, and each group's range of the output.
class GroupIndex {
 public:
  GroupIndex(Context& context, const Groups& groups, Index top)
      : output_(groups.output), offsets_(groups.count + 2), sortedItems_(groups.labels.size()) {
    const auto labels = groups.labels;
    forEachIndex(context, sortedItems_.size(), [&](Index item) { ++offsets_[labels[item] + 2]; });
    largestGroup_ = std::max_element(offsets_.begin() + 2, offsets_.end()) - offsets_.begin() - 2;
    forEachIndex(context, groups.count, [&](Index group) {
      outputOffsets_.push_back(outputOffsets_.back() + 2 * std::min(top, offsets_[group + 2]));
    });
    if (outputOffsets_.back() != std::ssize(output_))
      throw Error("ERR_INTERNAL", "the length of medoids does not match the groups");
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    forEachIndex(context, sortedItems_.size(),
                 [&](Index item) { sortedItems_[offsets_[labels[item] + 1]++] = item; });
  }

  Index getOffset(Index group) const { return offsets_[group]; }
  std::span<const Index> getMembers(Index group) const {
    return {sortedItems_.data() + offsets_[group], sortedItems_.data() + offsets_[group + 1]};
  }
  const Diagnostics& diagnostics() const { return diagnostics_; }

  // Thread-safe for distinct groups.
  void storeResult(Index group, const Medoids& result) {
    double* output = &output_[outputOffsets_[group]];
    for (const auto& [index, energy] : result.top) {
      *output++ = static_cast<double>(getMembers(group)[index]);
      *output++ = energy;
    }
    if (group == largestGroup_) diagnostics_ = result.diagnostics;
  }

 private:
  std::span<double> output_;
  std::vector<Index> offsets_, outputOffsets_{0};
  Array<Index> sortedItems_;
  Index largestGroup_;
  Diagnostics diagnostics_;
};

// `weights` has one entry for each of `members`, or is null.
double computeGroupWeight(const double* weights, std::span<const Index> members) {
  const Index size = std::ssize(members);
  const double total = weights ? computeSum(weights, size) : static_cast<double>(size);
  if (total != 0) return total;
  throw Error("ERR_OUT_OF_RANGE", "weights: they are all 0 in the group of row " +
                                      formatNumber(members[0]) + "; expected at least one above 0");
}

}  // namespace

Diagnostics findGroupMedoids(Context& context, const Points& rows, Metric metric,
                             const Groups& groups, const Query& query) {
  // Validating all rows together reports an invalid one by its index in the input.
  const MetricTransform transform = MetricTransform::fit(context, MemoryDataset(rows), metric);
  // At or below this, a group needs a scale of its own, or its squared distances may underflow.
  const double minEnergy = metric->mapping == PointMapping::kScale ? transform.unscale(1e-140) : -1;

  GroupIndex index(context, groups, query.top);
  std::vector<Index> taskStarts{0};
  for (Index group = 1; group <= groups.count; ++group) {
    const Index rowCount = index.getOffset(group) - index.getOffset(taskStarts.back());
    if (rowCount * rows.columns >= kSearchTaskValues || group == groups.count)
      taskStarts.push_back(group);
  }

  SubtaskContext subtask(context);
  std::vector<GroupBuffer> buffers(context.threads());
  context.parallelFor(std::ssize(taskStarts) - 1, [&](Index task, int slot) {
    context.reportProgress("groups", 1.0 * taskStarts[task] / groups.count);
    for (Index group = taskStarts[task]; group < taskStarts[task + 1]; ++group) {
      const Points points = buffers[slot].gather(context, rows, index.getMembers(group));
      computeGroupWeight(points.weights, index.getMembers(group));
      const bool isSmall = points.rows <= std::min(query.tuning.maxPairwiseRows, kChunkRows);
      Medoids result = isSmall ? findMedoidsPairwise(subtask, points, transform, query) : Medoids{};
      if (!isSmall || (points.rows > 1 && result.top[0].energy <= minEnergy))
        result = findMedoids(subtask, MemoryDataset(points), metric, query);
      index.storeResult(group, result);
    }
  });
  return index.diagnostics();
}

Diagnostics findGroupMedoids(Context& context, const Space& space, const Groups& groups,
                             const Query& query) {
  GroupIndex index(context, groups, query.top);
  SubtaskContext subtask(context);
  const ItemSpace* items = asItemSpace(space);
  const auto searchGroup = [&](Index group, int) {
    context.reportProgress("groups", 1.0 * index.getOffset(group) / space.size());
    const auto members = index.getMembers(group);
    Space::Traits traits = space.traits();
    std::vector<double> weights;
    if (traits.weights) {
      for (const Index item : members) weights.push_back(traits.weights[item]);
      traits.weights = weights.data();
    }
    traits.size = std::ssize(members);
    traits.totalWeight = computeGroupWeight(traits.weights, members);
    // A GroupSpace has no columns, which pruning needs where distances are asymmetric.
    traits.hasTriangleInequality &= traits.isSymmetric;
    index.storeResult(
        group,
        items ? findDefaultMedoids(subtask, ItemSubspace(*items, members, traits.weights), query)
              : findMedoids(subtask, GroupSpace(space, members, traits), query));
  };
  // A job that calls the caller's `distance` has one thread, which takes the groups in order.
  context.parallelFor(groups.count, searchGroup);
  return index.diagnostics();
}

}  // namespace exemplars
