#include "distributed/remote_dataset.h"

#include <numeric>

#include "distributed/validate_shape.h"

namespace exemplars {
namespace {

// A message starts with this, or with its pass's index in Passes.
constexpr Index kGather = -1;
// A task's rows are listed in its job, and its values come back in one piece.
constexpr Index kMaxGatheredRows = 1 << 12, kMaxGatheredValues = 1 << 18;
// A gather task opens every shard between its first and last row, so its span is limited to that of
// a pass's task, or to this many values if that is more.
constexpr Index kMinSpanValues = 1 << 22;

struct GatherPass {
  struct Result {
    Matrix<double> values;
    Vector<double> weights;
    EXEMPLARS_FIELDS(values, weights)
  };
  EXEMPLARS_FIELDS()
};

using Tasks = std::vector<std::vector<Index>>;

// Calls visit(kind, null pointer of that pass's type) until it returns true.
template <class Visit>
bool findPass(const Visit& visit) {
  return [&]<class... Pass>(std::tuple<Pass...>*) {
    Index kind = 0;
    return (visit(kind++, static_cast<Pass*>(nullptr)) || ...);
  }(static_cast<Passes*>(nullptr));
}

// Starts a round, and calls onResult(task, reader) for each result in order. An empty request asks
// for the next result.
template <class Pass>
void runRound(Context& context, const Tasks& tasks, Index kind, const Pass& pass,
              FunctionRef<void(Index, Reader&)> onResult) {
  for (Index task = 0; task < std::ssize(tasks); ++task) {
    const Bytes response =
        context.callHost(task == 0 ? Writer::serialize(tasks, kind, pass) : Bytes{});
    Reader reader(response, MessageType::kResult);
    onResult(task, reader);
  }
}

}  // namespace

template <class Pass>
typename Pass::Result RemoteDataset::runOnWorkers(Context& context, Index kind,
                                                  const Pass& pass) const {
  // A result for one row has the shapes that merging assumes, so it is the prototype of the rest.
  if (!firstRow_) firstRow_ = gather(context, std::vector<Index>{0});
  const typename Pass::Result prototype = pass(Block{firstRow_->points(), 0, context});

  const Index step = roundUp(std::min(rowsPerTask_, rows()), blockRows(pass));
  Tasks tasks;
  for (Index first = 0; first < rows(); first += step) {
    tasks.push_back({first, std::min(first + step, rows()) - 1});
  }
  auto total = prototype;
  runRound(context, tasks, kind, pass, [&](Index task, Reader& reader) {
    if (task == 0) return reader.readToEnd(total);
    auto partial = prototype;
    reader.readToEnd(partial);
    total.merge(partial);
  });
  return total;
}

bool RemoteDataset::delegate(Context& context, const AnyPass& any) const {
  const bool isListed = findPass([&]<class Pass>(Index kind, Pass*) {
    if (any.type != typeid(Pass)) return false;
    *static_cast<std::optional<typename Pass::Result>*>(any.result) =
        runOnWorkers(context, kind, *static_cast<const Pass*>(any.pass));
    return true;
  });
  if (isListed) return true;
  throw Error("ERR_INTERNAL", std::string(any.type.name()) + " is not in distributed/passes.h");
}

Sample RemoteDataset::gather(Context& context, std::span<const Index> indices) const {
  const Index count = indices.size();
  context.reserveMemory(8.0 * count * columns(), "a copy of the chosen rows");
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index position) { return indices[position]; });

  const Index maxRows = std::min(kMaxGatheredRows, ceilDiv(kMaxGatheredValues, columns()));
  const Index maxSpan = std::max(rowsPerTask_, kMinSpanValues / columns());
  Tasks tasks;
  for (const Index position : order) {
    const Index row = indices[position];
    if (row < 0 || row >= rows()) {
      throwBadMessage(MessageType::kResult, "index",
                      formatNumber(row) + " is not a row of the data");
    }
    if (tasks.empty() || std::ssize(tasks.back()) == maxRows ||
        row - tasks.back().front() >= maxSpan) {
      tasks.emplace_back();
    }
    tasks.back().push_back(row);
  }

  Sample sample{Matrix<double>(count, columns()), Vector<double>(count)};
  auto destination = order.begin();
  runRound(context, tasks, kGather, GatherPass{}, [&](Index task, Reader& reader) {
    const Index size = tasks[task].size();
    GatherPass::Result part{Matrix<double>(size, columns()), Vector<double>(size)};
    reader.readToEnd(part);
    for (Index row = 0; row < size; ++row, ++destination) {
      sample.values.row(*destination) = part.values.row(row);
      sample.weights[*destination] = part.weights[row];
    }
  });
  return sample;
}

Points RemoteDataset::read(Index, Index, Bytes&) const {
  throw Error("ERR_INTERNAL", "only workers can read shards");
}

Bytes runTask(Context& context, const Dataset& data, std::span<const std::uint8_t> bytes,
              std::span<const Index> rows) {
  Reader reader(bytes, MessageType::kTask);
  const Index requestedKind = reader.readValue<Index>();
  if (requestedKind == kGather) {
    const Sample sample = data.gather(context, rows);
    return Writer::serialize(sample.values, sample.weights);
  }
  Bytes result;
  const bool isKnown = findPass([&]<class Pass>(Index kind, Pass*) {
    if (kind != requestedKind) return false;
    EXEMPLARS_EXPECT(rows.size() == 2 && rows[0] <= rows[1]);
    Pass pass{};
    reader.readToEnd(pass);
    validateShape(pass, data.columns());
    const Index blockRows = data.blockRows(pass);
    EXEMPLARS_EXPECT(blockRows >= 1 && blockRows <= std::numeric_limits<std::int32_t>::max());
    result = Writer::serialize(data.runLocally(context, pass, rows[0], rows[1] + 1));
    return true;
  });
  if (!isKnown) throwBadMessage(MessageType::kTask, "kind", "is not the index of a pass");
  return result;
}

}  // namespace exemplars
