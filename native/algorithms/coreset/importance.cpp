#include "algorithms/coreset/importance.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/random.h"

namespace exemplars::coreset {
namespace {

// With a margin of this many standard deviations, too few events have a probability below 1e-20.
constexpr double kMarginDeviations = 10;

// Calls body(row, nearest centre, squared distance) for each row of positive weight, except in the
// tiles for which skipsTile(tile, rowCount) is true.
template <class Skips, class Body>
void forEachNearestCentre(const Block& block, const Standardizer& scaler, const Centres& centres,
                          const Skips& skipsTile, const Body& body) {
  const Index stride = scaler.stride(), k = centres.rows.rows();
  Matrix<double> products(kTileRows, padToLanes(k));
  Array<double> difference(stride);
  scaler.forEachTile(block.context, block, [&](Index first, Index count, const double* tile) {
    if (skipsTile(tile, count)) return;
    if (k > 0) centres.vectors.multiply(tile, count, products.data(), products.cols());
    for (Index i = 0; i < count; ++i) {
      if (!(block.weight(first + i) > 0)) continue;
      const double* offset = tile + i * stride;
      Index nearest = 0;
      if (k > 0) {
        (centres.squaredNorms - 2 * products.row(i).head(k).transpose().array()).minCoeff(&nearest);
        std::copy_n(offset, stride, difference.data());
        addScaled(difference.data(), -1, &centres.rows(nearest, 0), stride);
        offset = difference.data();
      }
      body(first + i, nearest, dot(offset, offset, stride));
    }
  });
}

// Events are exchangeable, so discarding some at random leaves independent draws.
void subsampleDraws(Context& context, std::vector<Draw>& draws, Index count, Random random) {
  for (Index excess = std::ssize(draws) - count; excess > 0;) {
    context.throwIfCancelled();
    excess -= std::exchange(draws[random.below(draws.size())].row, -1) >= 0;
  }
  std::erase_if(draws, [](const Draw& draw) { return draw.row < 0; });
}

}  // namespace

ClusterPass::Result ClusterPass::operator()(const Block& block) const {
  const Index k = centres.rows.rows();
  Result result{Array<double>::Zero(k), Array<double>::Zero(k)};
  const auto skipsNoTile = [](const double*, Index) { return false; };
  forEachNearestCentre(block, scaler, centres, skipsNoTile,
                       [&](Index row, Index nearest, double distance) {
                         const double share = block.weight(row) / scaler.weight;
                         result.weight[nearest] += share;
                         result.cost[nearest] += share * distance;
                       });
  return result;
}

DrawPass::Result DrawPass::operator()(const Block& block) const {
  Random random(seed, block.first);
  const double meanInterval = scaler.weight / horizon;
  const auto drawInterval = [&] { return -std::log(1 - random.uniform()) * meanInterval; };
  const double slope = importance.slope, maxMass = 2 * scaler.weight;
  const double* base = importance.base.data();
  Result result;
  double massToNextEvent = drawInterval(), eventMass = 0;
  // Most tiles contain no event, which one sum over the tile shows faster than a sum for each row.
  const bool isUnweightedAboutMean = !block.weights && importance.centres.rows.size() == 0;
  const auto hasNoEvent = [&](const double* tile, Index count) {
    if (!isUnweightedAboutMean) return false;
    const double mass = slope * dot(tile, tile, count * scaler.stride()) + count * base[0];
    if (!(mass < massToNextEvent)) return false;
    massToNextEvent -= mass;
    return true;
  };
  forEachNearestCentre(block, scaler, importance.centres, hasNoEvent,
                       [&](Index row, Index nearest, double distance) {
                         const double density = slope * distance + base[nearest],
                                      mass = block.weight(row) * density;
                         massToNextEvent -= mass;
                         if (!(massToNextEvent < 0)) return;
                         // The mass can exceed maxMass only if the rows were modified after the
                         // summary pass.
                         if ((eventMass += mass) > maxMass) return;
                         for (; massToNextEvent < 0; massToNextEvent += drawInterval()) {
                           block.context.throwIfCancelled();
                           result.draws.push_back({block.first + row, density});
                         }
                       });
  return result;
}

std::vector<Draw> drawRows(Context& context, const Dataset& data, const Standardizer& scaler,
                           const Importance& importance, Index count, std::uint64_t seed) {
  const double horizon = count + kMarginDeviations * (std::sqrt(count) + kMarginDeviations / 2);
  context.reserveMemory(4 * sizeof(Draw) * horizon, "the draws of a coreset");
  std::vector<Draw> draws = data.run(context, DrawPass{scaler, importance, horizon, seed}).draws;
  if (std::ssize(draws) < count) throw createInputChangedError();
  subsampleDraws(context, draws, count, Random(seed, -1));
  return draws;
}

}  // namespace exemplars::coreset
