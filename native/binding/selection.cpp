#include "algorithms/selection/selection.h"

#include "algorithms/kmedoids/labels.h"
#include "binding/graph.h"
#include "core/error.h"

namespace exemplars::selection {
namespace {

// TypeScript allocated `scores`, so no caller can change them.
Request readRequest(const Arguments& in, Index size, const Tuning& tuning) {
  using enum Method;
  Request request{
      in.getEnum<Method>("method", {{"coverage", kCoverage}, {"mmr", kMmr}, {"maxmin", kMaxMin}}),
      in.getInteger("maxPicks"),
      in.has("radius") ? std::optional(in.getNumber("radius")) : std::nullopt,
      in.getIndices("fixed", size),
      in.getArray<double>("scores", size),
      in.getNumber("lambda"),
      tuning};
  if (request.maxPicks < std::max<Index>(1, std::ssize(request.fixed)) || request.maxPicks > size ||
      (request.method == kMmr && request.scores.empty())) {
    throw Error("ERR_INTERNAL", "maxPicks is out of range, or scores is missing");
  }
  return request;
}

Task prepareSelection(const Arguments& in) {
  const Index size = in.getInteger("size");
  const Request request = readRequest(in.getObject("query"), size, in.getTuning<Tuning>());
  const Index labelCount = request.radius ? size : 0;
  const Arguments out = in.getObject("out");
  const Output output{out.getOutputArray<double>("indices", request.maxPicks),
                      out.getOutputArray<std::int32_t>("labels", labelCount),
                      out.getOutputArray<double>("distances", labelCount)};
  if (SpaceMaker makeSpace = in.has("network") ? readGraphSpace(in) : readSpace(in)) {
    const bool isMatrix = in.has("points");
    return {estimateSeconds(request, size, 0) + (isMatrix ? estimateMedoidSeconds(size) : 0) +
                estimateItemSeconds(in, 1.0 * size * size),
            [=](Context& context) {
              const auto space = makeSpace(context);
              if (isMatrix) kmedoids::validateAllRows(context, *space);
              return withDiagnostics({}, selectExemplars(context, *space, request, output));
            }};
  }
  const Points rows = in.getPoints("points");
  return {estimateSeconds(request, size, rows.columns),
          [=, metric = readMetric(in)](Context& context) {
            return withDiagnostics({}, selectExemplars(context, rows, metric, request, output));
          }};
}

const Export selectionExport("selectExemplars", prepareSelection);

}  // namespace
}  // namespace exemplars::selection
