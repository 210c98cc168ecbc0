// The weighted mean and variance of each column.
#include "binding/task.h"
#include "core/summary.h"

namespace exemplars {
namespace {

Task prepareColumnMoments(const Arguments& in) {
  const auto data = in.getDataset("points");
  return {3e-10 * data->rows() * (data->columns() + 4), [data](Context& context) {
            const Summary summary = summarize(context, *data);
            return Record{{"totalWeight", summary.weight},
                          {"mean", summary.mean},
                          {"variance", summary.variance},
                          {"range", Array<double>(summary.maxima - summary.minima)}};
          }};
}

const Export columnMomentsExport("columnMoments", prepareColumnMoments);

}  // namespace
}  // namespace exemplars
