#include "algorithms/coreset/coreset.h"

#include <cmath>

#include "algorithms/coreset/importance.h"
#include "core/random.h"

namespace exemplars::coreset {
namespace {

// A cost below this fraction of the variance is rounding error: every row equals a seed.
constexpr double kZeroCost = 1e-14;
// Of an absolute coreset. Without it, rows at the mean would be missing from every sum.
constexpr double kUniformShare = 0.01;

Matrix<double> gatherDraws(Context& context, const Dataset& data, const Standardizer& scaler,
                           const std::vector<Draw>& draws) {
  std::vector<Index> indices;
  for (const Draw& draw : draws) indices.push_back(draw.row);
  return scaler.transform(context, data.gather(context, indices).points());
}

// Continues k-means++ by rejection sampling: a row drawn by its squared distance from `centres` is
// accepted with the fraction of that distance that remains with the newer seeds.
Matrix<double> extendSeeds(Context& context, const Dataset& data, const Standardizer& scaler,
                           const Centres& centres, double cost, const Request& request,
                           Random& random) {
  const Index k = request.k, seedCount = centres.rows.rows();
  const Importance byDistance{centres, 1 / cost, Array<double>::Zero(seedCount)};
  std::vector<Draw> draws =
      drawRows(context, data, scaler, byDistance, request.tuning.proposalsPerSeed * (k - seedCount),
               random.bits());
  random.shuffle(draws);
  const Matrix<double> proposals = gatherDraws(context, data, scaler, draws);
  Matrix<double> seeds = centres.rows;
  seeds.conservativeResize(k, Eigen::NoChange);
  Index count = seedCount;
  for (Index i = 0; i < proposals.rows() && count < k; ++i) {
    context.throwIfCancelled();
    const double threshold = random.uniform() * draws[i].importance * cost;
    Index j = seedCount;
    while (j < count && (seeds.row(j) - proposals.row(i)).squaredNorm() > threshold) ++j;
    if (j == count) seeds.row(count++) = proposals.row(i);
  }
  return seeds.topRows(count);
}

// Sensitivity bounds from a k-means++ seeding (Lucic, Bachem and Krause, "Strong coresets for hard
// and soft Bregman clustering", 2016). With d(x) the distance to the nearest seed, B the rows that
// share that seed, c the mean of d² and α = 16·(log k + 2):
//
//   s(x) = α·d(x)²/c + 2α·(mean of d² over B)/c + 4n/|B|
Importance computeSensitivity(Context& context, const Dataset& data, const Standardizer& scaler,
                              const Request& request, Random random, Index& rounds) {
  const Index k = request.k;
  const Importance uniform{{}, 0, Array<double>::Ones(1)};
  const std::vector<Draw> first = drawRows(context, data, scaler, uniform, 1, random.bits());
  ClusterPass pass{scaler, {gatherDraws(context, data, scaler, first), scaler.columns}};
  ClusterPass::Result clusters = data.run(context, pass);
  for (; pass.centres.rows.rows() < k && clusters.cost.sum() > kZeroCost; ++rounds) {
    pass.centres = {
        extendSeeds(context, data, scaler, pass.centres, clusters.cost.sum(), request, random),
        scaler.columns};
    clusters = data.run(context, pass);
  }

  const double cost = clusters.cost.sum();
  const double slope = cost > kZeroCost ? 16 * (std::log(k) + 2) / cost : 0;
  const Array<double> base =
      (clusters.weight > 0).select((2 * slope * clusters.cost + 4) / clusters.weight, 0.0);
  const double total = slope * cost + (base * clusters.weight).sum();
  return {std::move(pass.centres), slope / total, base / total};
}

Importance computeMeanImportance(const Standardizer& scaler, Method method) {
  // If all rows are equal, every distance from the mean is 0.
  const bool isUniform = method == Method::kUniform || scaler.variance == 0;
  const double byDistance = isUniform                        ? 0
                            : method == Method::kLightweight ? 0.5
                                                             : 1 - kUniformShare;
  return {{}, byDistance, Array<double>::Constant(1, 1 - byDistance)};
}

}  // namespace

Coreset drawCoreset(Context& context, const Dataset& data, const Standardizer& scaler,
                    const Request& request, std::uint64_t seed) {
  Random random(seed);
  const Random seeding(random.bits());
  Coreset coreset;
  const Importance importance =
      request.method == Method::kSensitivity
          ? computeSensitivity(context, data, scaler, request, seeding, coreset.seedingRounds)
          : computeMeanImportance(scaler, request.method);
  coreset.indices.reserve(std::min(request.size, data.rows()));
  coreset.weights.reserve(coreset.indices.capacity());
  for (const Draw& draw :
       drawRows(context, data, scaler, importance, request.size, random.bits())) {
    if (coreset.indices.empty() || coreset.indices.back() != draw.row) {
      coreset.indices.push_back(draw.row);
      coreset.weights.push_back(0);
    }
    coreset.weights.back() += scaler.weight / (request.size * draw.importance);
  }
  return coreset;
}

double estimateSeconds(const Dataset& data, const Request& request) {
  const double passes = request.method == Method::kSensitivity ? 8 + request.k : 2;
  return 3e-10 * passes * data.rows() * (data.columns() + 4) + 2e-8 * request.size;
}

}  // namespace exemplars::coreset
