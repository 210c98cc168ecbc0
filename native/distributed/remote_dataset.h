// Rows that only workers can read. A pass is split into tasks of whole blocks, counted from the
// first row of the data set, so that workers see the same blocks and draw the same random numbers
// as one process. Results merge in task order. lib/bullmq transports tasks and results.
#pragma once

#include "core/dataset.h"

namespace exemplars {

class RemoteDataset final : public Dataset {
 public:
  RemoteDataset(Index rows, Index columns, Index rowsPerTask)
      : Dataset(rows, columns), rowsPerTask_(rowsPerTask) {}

  Sample gather(Context& context, std::span<const Index> indices) const override;

 private:
  Points read(Index first, Index count, Bytes& buffer) const override;
  bool delegate(Context& context, const AnyPass& pass) const override;

  template <class Pass>
  typename Pass::Result runOnWorkers(Context& context, Index kind, const Pass& pass) const;

  Index rowsPerTask_;
  mutable std::optional<Sample> firstRow_;
};

// Computes one task's result on a worker. `rows` are those to gather, or the first and last of a
// pass.
Bytes runTask(Context& context, const Dataset& data, std::span<const std::uint8_t> pass,
              std::span<const Index> rows);

}  // namespace exemplars
