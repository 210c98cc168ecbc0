#include "algorithms/coreset/coreset.h"

#include "binding/task.h"

namespace exemplars::coreset {
namespace {

template <class T>
Task prepareCoresetOf(const Arguments& in) {
  const auto data = in.getDataset("points");
  const Request request{in.getInteger("size"), in.getEnum<Method>("method", kMethodNames),
                        in.getInteger("k"), in.getTuning<CoresetTuning>()};
  const bool standardize = in.getBoolean("standardize");
  const std::uint64_t seed = in.getInteger("seed");
  const Index capacity = std::min(request.size, data->rows()), columns = data->columns();
  const Arguments out = in.getObject("out");
  const auto indices = out.getOutputArray<double>("indices", capacity);
  const auto weights = out.getOutputArray<double>("weights", capacity);
  const auto values = out.getOutputArray<T>("values", capacity * columns);

  return {estimateSeconds(*data, request), [=](Context& context) {
            const auto scaler = Standardizer::fit(context, *data, standardize);
            context.reportProgress("draw", 0.5);
            const Coreset sample = drawCoreset(context, *data, scaler, request, seed);
            data->copyRows(context, sample.indices, values.data(), nullptr);
            std::ranges::copy(sample.indices, indices.begin());
            std::ranges::copy(sample.weights, weights.begin());
            return withDiagnostics({{"count", sample.indices.size()}},
                                   {kMethodNames[static_cast<int>(request.method)].first,
                                    sample.seedingRounds, TerminationReason::kCompleted});
          }};
}

Task prepareCoreset(const Arguments& in) {
  return visitDType(in.getObject("out").getDType(),
                    [&]<class T>(T) { return prepareCoresetOf<T>(in); });
}

const Export coresetExport("coreset", prepareCoreset);

}  // namespace
}  // namespace exemplars::coreset
