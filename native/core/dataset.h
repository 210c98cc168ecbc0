// A data set runs passes. A pass is a value that maps one block of rows to a result:
//
//   struct Pass {
//     struct Result { void merge(const Result& later); };
//     Result operator()(const Block& block) const;
//     Index blockRows(Index columns) const;  // Optional.
//   };
//
// Blocks depend on the shape of the data alone and merge in order. A driver written in passes
// serves memory, files and workers alike, so a pass holds plain values and no pointers, and is
// listed in distributed/passes.h. Workers merge runs of blocks first: merge must be associative.
#pragma once

#include <span>
#include <typeinfo>
#include <vector>

#include "core/context.h"
#include "core/fields.h"
#include "core/points.h"

namespace exemplars {

// Many rows are gathered about this many values at a time, which bounds the second copy of them.
inline constexpr Index kGatherValues = 1 << 18;

struct Block : Points {
  Index first;       // The index of its first row in the whole data set.
  Context& context;  // For throwIfCancelled(), where one block takes long.
};

class Dataset {
 public:
  virtual ~Dataset() = default;

  Index rows() const { return rows_; }
  Index columns() const { return columns_; }

  // All rows, if they are in memory. Only then may a driver keep state for each row.
  virtual const Points* inMemory() const { return nullptr; }

  // Copies these rows, which may repeat and come in any order. Much cheaper than a pass.
  virtual Sample gather(Context& context, std::span<const Index> indices) const;

  // As gather(), into the caller's float or double array. `weights` may be null.
  template <class T>
  void copyRows(Context& context, std::span<const Index> indices, T* values, double* weights) const;

  template <class Pass>
  typename Pass::Result run(Context& context, const Pass& pass) const {
    std::optional<typename Pass::Result> result;
    if (delegate(context, {typeid(Pass), &pass, &result})) return std::move(*result);
    return runLocally(context, pass, 0, rows_);
  }

  // Runs the pass over the rows from `from`, where one of its blocks starts, up to `to`.
  template <class Pass>
  typename Pass::Result runLocally(Context& context, const Pass& pass, Index from, Index to) const {
    const Index step = blockRows(pass);
    std::vector<Bytes> buffers(context.threads());
    return context.parallelReduce(ceilDiv(to - from, step), [&](Index task, int slot) {
      const Index first = from + task * step;
      return pass(Block{read(first, std::min(step, to - first), buffers[slot]), first, context});
    });
  }

  template <class Pass>
  Index blockRows(const Pass& pass) const {
    if constexpr (requires { pass.blockRows(columns_); }) return pass.blockRows(columns_);
    return std::max<Index>(kBlockValues / columns_, kMinBlockRows);
  }

 protected:
  struct AnyPass {
    const std::type_info& type;
    const void* pass;
    void* result;  // A std::optional of the pass's Result.
  };

  Dataset(Index rows, Index columns) : rows_(rows), columns_(columns) {}

  // A view of these rows, in `buffer` if they have to be fetched. Thread-safe.
  virtual Points read(Index first, Index count, Bytes& buffer) const = 0;

  // Where the rows are on other machines, has the pass run there and returns true.
  virtual bool delegate(Context&, const AnyPass&) const { return false; }

 private:
  // A block stays in the L2 cache, yet outweighs the cost of merging its result.
  static constexpr Index kBlockValues = 1 << 15;
  static constexpr Index kMinBlockRows = 128;

  Index rows_;
  Index columns_;
};

class MemoryDataset final : public Dataset {
 public:
  explicit MemoryDataset(const Points& points)
      : Dataset(points.rows, points.columns), points_(points) {}

  const Points* inMemory() const override { return &points_; }

 private:
  Points read(Index first, Index count, Bytes&) const override {
    return points_.slice(first, count);
  }

  Points points_;
};

}  // namespace exemplars
