#include "algorithms/kmedoids/bound/item_costs.h"

#include "metrics/chunk.h"
#include "metrics/quantized_rows.h"
#include "spaces/point_space.h"

namespace exemplars::kmedoids {
namespace {

// From one distance row for each site.
class SpaceCosts final : public ItemCosts {
 public:
  explicit SpaceCosts(const Space& space)
      : ItemCosts(space.size(), space.traits().weights, kRowsPerBatch), space_(space) {}
  explicit SpaceCosts(std::unique_ptr<Space> space) : SpaceCosts(*space) {
    ownedSpace_ = std::move(space);
  }

  void findNeighbours(Context& context, std::span<const Index> sites, std::span<const double> caps,
                      std::span<Neighbours> out) const override {
    Array<double> distances(clientCount());
    for (std::size_t i = 0; i < sites.size(); ++i) {
      context.throwIfCancelled();
      space_.computeRow(context, sites[i], distances.data());
      addNeighbours(distances.data(), caps.data(), out[i]);
    }
  }

  double unscale(double loss) const override { return space_.unscale(loss); }

 private:
  static constexpr Index kRowsPerBatch = 2, kClientsPerBlock = 32;

  // Most blocks hold no neighbour, which a vector loop finds out.
  void addNeighbours(const double* distances, const double* caps, Neighbours& out) const {
    const double* weights = weights_.data();
    for (Index first = 0; first < clientCount(); first += kClientsPerBlock) {
      const Index end = std::min(first + kClientsPerBlock, clientCount());
      Index count = 0;
#pragma omp simd reduction(+ : count)
      for (Index client = first; client < end; ++client)
        count += weights[client] * distances[client] < caps[client];
      for (Index client = first; count > 0 && client < end; ++client) {
        const double cost = weights[client] * distances[client];
        if (cost < caps[client]) out.add(client, cost);
      }
    }
  }

  const Space& space_;
  std::unique_ptr<Space> ownedSpace_;
};

// On narrower rows, an estimate costs about as much as the exact distance.
constexpr Index kMinEstimatedDimensions = 32;

// For wide rows. Int16 inner products rule out most pairs, and the rest are measured exactly.
class ProductCosts final : public ItemCosts {
 public:
  ProductCosts(Context& context, const MetricTransform& transform, const Points& rows)
      : ItemCosts(rows.rows, rows.weights, PairTile::kSize),
        transform_(transform),
        quantized_(context, transform, rows),
        errors_(quantized_.computeDistanceErrors()) {
    context.reserveMemory(1.0 * sizeof(double) * rows.rows * transform.dimensions,
                          "a copy of the points");
    points_.resize(rows.rows, transform.dimensions);
    context.parallelForRanges(rows.rows, kTileClients, [&](Index first, Index count) {
      points_.middleRows(first, count) = toPoints(transform, rows.slice(first, count), first);
    });
  }

  void findNeighbours(Context& context, std::span<const Index> sites, std::span<const double> caps,
                      std::span<Neighbours> out) const override {
    const Rows sources(context, quantized_, sites, Operands::kLeft);
    double siteError = 0;
    for (const Index site : sites) siteError = std::max(siteError, errors_[site]);
    std::vector<float> estimates(PairTile::kSize * PairTile::kSize);
    float limits[kTileClients];
    for (Index first = 0; first < clientCount(); first += kTileClients) {
      const Index width = std::min(kTileClients, clientCount() - first);
      const PairTile tile{0, sources.size(), first, width, estimates.data(), false};
      sources.computeTile(context, PairQuantity::kSquaredDistance, quantized_, tile,
                          estimates.data());
      for (Index j = 0; j < width; ++j)
        limits[j] = getMaxEstimate(first + j, caps[first + j], siteError);
      for (Index i = 0; i < sources.size(); ++i) {
        for (Index j = 0; j < width; ++j) {
          if (tile.row(i)[j] > limits[j]) continue;
          const double square = computeSquare(&points_(sites[i], 0), &points_(first + j, 0));
          const double cost = weights_[first + j] * (isSquared() ? square : std::sqrt(square));
          if (cost < caps[first + j]) out[i].add(first + j, cost);
        }
      }
    }
  }

  double unscale(double loss) const override { return transform_.unscale(loss); }

 private:
  using Rows = QuantizedRows<std::int16_t>;

  // Few, so that their float64 points stay in the cache.
  static constexpr Index kTileClients = Rows::kStripWidth;

  bool isSquared() const { return transform_.metric->isSquared; }

  double computeSquare(const double* a, const double* b) const {
    using V = Simd<double>;
    constexpr Index kUnroll = 4;
    V sums[kUnroll];
    std::ranges::fill(sums, V::broadcast(0));
    Index column = 0;
    while (column + kUnroll * V::kLanes <= transform_.dimensions) {
      for (V& sum : sums) {
        const V difference = V::load(a + column) - V::load(b + column);
        sum = mulAdd(difference, difference, sum);
        column += V::kLanes;
      }
    }
    double total = (sums[0] + sums[1] + sums[2] + sums[3]).sum();
    for (; column < transform_.dimensions; ++column)
      total += (a[column] - b[column]) * (a[column] - b[column]);
    return total;
  }

  // A pair whose estimated square is higher costs at least `cap`. The constant term covers squares
  // that underflow in float32.
  float getMaxEstimate(Index client, double cap, double siteError) const {
    if (weights_[client] == 0) return -1;
    const double distance = cap / weights_[client];
    const double length =
        (isSquared() ? std::sqrt(distance) : distance) + errors_[client] + siteError;
    return static_cast<float>(std::min(length * length * (1 + 0x1p-20) + 1e-30, 1e38));
  }

  const MetricTransform& transform_;
  Rows quantized_;
  Array<double> errors_;
  Matrix<double> points_;
};

}  // namespace

ItemCosts::ItemCosts(Index size, const double* weights, Index batchSize)
    : CostSource(size, size, batchSize), weights_(size, 1) {
  if (!weights) return;
  // The caller may be overwriting them.
  std::transform(weights, weights + size, weights_.begin(),
                 [](double weight) { return weight > 0 && weight < kInfinity ? weight : 0; });
}

std::unique_ptr<ItemCosts> createItemCosts(const Space& space) {
  return std::make_unique<SpaceCosts>(space);
}

std::unique_ptr<ItemCosts> createItemCosts(Context& context, const MetricTransform& transform,
                                           const Points& rows) {
  if (supportsQuantization(transform) && transform.dimensions >= kMinEstimatedDimensions)
    return std::make_unique<ProductCosts>(context, transform, rows);
  return std::make_unique<SpaceCosts>(std::make_unique<PointSpace>(context, transform, rows));
}

}  // namespace exemplars::kmedoids
