#include "algorithms/medoid/groups.h"

#include "binding/medoid.h"

namespace exemplars {
namespace {

Task prepareGroupMedoids(const Arguments& in) {
  const Index size = in.getInteger("size");
  const Query query{.top = in.getInteger("top"),
                    .seed = static_cast<std::uint64_t>(in.getInteger("seed")),
                    .tuning = in.getTuning<MedoidTuning>()};
  // TypeScript allocated `labels`, so no caller can change it.
  const Groups groups{in.getArray<std::int32_t>("labels", size), in.getInteger("groups"),
                      in.getOutputArray<double>("medoids")};
  if (SpaceMaker makeSpace = readSpace(in)) {
    const double pairCount = 0.5 * size * size / groups.count;
    return {
        estimateMedoidSeconds(size) + estimateItemSeconds(in, pairCount), [=](Context& context) {
          return withDiagnostics({}, findGroupMedoids(context, *makeSpace(context), groups, query));
        }};
  }
  const Points rows = in.getPoints("points");
  return {estimateGroupSeconds(rows), [=, metric = readMetric(in)](Context& context) {
            return withDiagnostics({}, findGroupMedoids(context, rows, metric, groups, query));
          }};
}

const Export groupMedoidsExport("groupMedoids", prepareGroupMedoids);

}  // namespace
}  // namespace exemplars
