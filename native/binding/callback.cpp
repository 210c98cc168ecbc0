#include "binding/callback.h"

#include "spaces/callback_space.h"

namespace exemplars {
namespace {

// Without symmetry, the exact searches for one medoid read each distance row once.
bool revisitsPairs(const Arguments& in) {
  if (in.has("fit") || in.has("out")) return true;
  const Method method = readQuery(in, in.getInteger("size")).method;
  return method == Method::kToprank || method == Method::kRand;
}

}  // namespace

SpaceMaker readCallbackSpace(const Arguments& in) {
  const Index size = in.getInteger("size");
  const double* weights = in.getArray<double>("weights", size).data();
  const bool isMetric = in.getBoolean("isMetric");
  if (in.has("groups")) {
    const auto labels = in.getArray<std::int32_t>("labels", size);
    return [=](Context&) { return createGroupedCallbackSpace(labels, weights, isMetric); };
  }
  const bool isCached = isMetric || revisitsPairs(in);
  return [=](Context&) { return createCallbackSpace(size, weights, isMetric, isCached); };
}

}  // namespace exemplars
