#include "algorithms/archetypes/row_sample.h"

#include "algorithms/coreset/coreset.h"
#include "core/stratified_sample.h"

namespace exemplars::archetypes {
namespace {

// Drawing by index needs no pass. It suffices if the effective size is this fraction of the size.
constexpr double kMinEffectiveFraction = 0.25;

// Returns false if the weights are invalid or all 0.
bool normalizeWeights(Vector<double>& weights) {
  const double total = weights.sum();
  weights /= total;
  return total > 0 && std::isfinite(total) && weights.minCoeff() >= 0;
}

}  // namespace

RowSample drawRowSample(Context& context, const Dataset& data, const Standardizer& scaler,
                        Index size, std::uint64_t seed) {
  Random random(seed);
  const std::vector<Index> indices = drawStratified(data.rows(), size, random);
  RowSample sample{data.gather(context, indices), indices, data.rows() <= size};
  if (normalizeWeights(sample.weights) &&
      (sample.isWhole || kMinEffectiveFraction * size * sample.weights.squaredNorm() <= 1)) {
    return sample;
  }
  if (sample.isWhole) throw createInputChangedError();
  const auto draws =
      coreset::drawCoreset(context, data, scaler, {size, coreset::Method::kUniform}, seed);
  sample = {data.gather(context, draws.indices), draws.indices};
  std::ranges::copy(draws.weights, sample.weights.data());
  if (!normalizeWeights(sample.weights)) throw createInputChangedError();
  return sample;
}

}  // namespace exemplars::archetypes
