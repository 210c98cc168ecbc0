#include "metrics/transform.h"

#include "core/error.h"
#include "core/summary.h"
#include "metrics/dispatch.h"

namespace exemplars {
namespace {

// Below this, the squared distances between the rows of significant weight would underflow.
constexpr double kMinSpread = 1e-120;

}  // namespace

PointSumPass::Result PointSumPass::operator()(const Block& block) const {
  Result result{sumValidatedWeights(block.weights, block.rows, block.first),
                Array<double>::Zero(transform.dimensions)};
  forEachChunk(transform, block, [&](const Chunk& chunk) {
    chunk.addOffsets(transform.centre.data(), chunk.weights().data(), result.sum.data());
  });
  return result;
}

MetricTransform MetricTransform::fit(Context& context, const Dataset& data, Metric metric) {
  const bool isSphere = metric->mapping == PointMapping::kSphere;
  if (isSphere && data.columns() != 2 && data.columns() != 3) {
    throw Error("ERR_SHAPE", "points has " + formatNumber(data.columns()) + " columns; " +
                                 std::string(metric.name()) + " expects 2");
  }
  MetricTransform transform{metric, isSphere ? 3 : data.columns()};
  transform.centre = transform.centreResidue = Array<double>::Zero(transform.dimensions);
  const Points* rows = data.inMemory();
  transform.isBinary = rows && rows->dtype == DType::kBit;
  if (transform.isBinary && metric->mapping == PointMapping::kIdentity) {
    transform.totalWeight = computeTotalWeight(rows->weights, rows->rows);  // Every bit is valid.
    return transform;
  }
  if (metric->isOnUnitSphere()) {
    const auto total = data.run(context, PointSumPass{transform});
    validateTotalWeight(total.weight);
    transform.totalWeight = total.weight;
    transform.centre = total.sum / total.weight;
    return transform;
  }
  const Summary summary = summarize(context, data);
  transform.totalWeight = summary.weight;
  if (metric->mapping == PointMapping::kIdentity) return transform;
  transform.scale = summary.getUnitScale();
  transform.centre = summary.mean * transform.scale;
  transform.centreResidue = summary.meanResidue * transform.scale;
  const double deviation = std::sqrt(summary.variance.sum());
  if (deviation > 0) transform.spread = std::min(deviation * transform.scale, 1.0);
  if (transform.spread < kMinSpread) {
    throw Error("ERR_OUT_OF_RANGE", "points: rows of little or no weight lie over " +
                                        formatNumber(1 / kMinSpread) +
                                        " times as far out as the rest; leave them out");
  }
  return transform;
}

double MetricTransform::unscale(double distance) const {
  return visitMetric(metric, [&]<class M>(M) { return M::toUserUnits(distance, *this); });
}

}  // namespace exemplars
