// The weighted median, from one pass that keeps only the values inside a sampled bracket.
#include "algorithms/medoid/separable.h"
#include "core/random.h"
#include "metrics/chunk.h"

namespace exemplars {
namespace {

// Below this many rows, the bracket is unbounded.
constexpr Index kMinSampledRows = 2048;

struct WeightedValue {
  double value, weight;
};

// The least value at which the cumulative weight exceeds `target`, or else the greatest.
double selectQuantile(std::span<WeightedValue> items, double target) {
  while (items.size() > 1) {
    const std::size_t half = items.size() / 2;
    std::nth_element(items.begin(), items.begin() + half, items.end(),
                     [](const auto& a, const auto& b) { return a.value < b.value; });
    double below = 0;
    for (const WeightedValue& item : items.first(half)) below += item.weight;
    items = below > target ? items.first(half) : items.subspan(half);
    if (below <= target) target -= below;
  }
  return items[0].value;
}

struct Interval {
  double low = -kInfinity, high = kInfinity;
};

Interval estimateBracket(const Points& rows, double scale, const Query& query) {
  if (rows.rows < kMinSampledRows) return {};
  Random random(query.seed);
  std::vector<WeightedValue> sample(static_cast<Index>(std::pow(rows.rows, 2.0 / 3)));
  double total = 0, squares = 0;
  for (WeightedValue& item : sample) {
    const Index row = random.below(rows.rows);
    const double value = rows.at(row, 0) * scale;
    item = {std::isnan(value) ? 0 : value, rows.weight(row)};
    total += item.weight, squares += item.weight * item.weight;
  }
  const double margin = query.tuning.bracketStandardErrors * std::sqrt(squares) / 2;
  return {selectQuantile(sample, total / 2 - margin), selectQuantile(sample, total / 2 + margin)};
}

struct BracketPass {
  struct Result {
    // Values on the bracket's ends are summed, not copied, since there may be any number of them.
    double belowLow = 0, upToLow = 0, upToHigh = 0;
    std::vector<WeightedValue> inside{};

    void merge(const Result& other) {
      belowLow += other.belowLow, upToLow += other.upToLow, upToHigh += other.upToHigh;
      inside.insert(inside.end(), other.inside.begin(), other.inside.end());
    }
  };

  MetricTransform transform;
  Interval bracket;

  Result operator()(const Block& block) const {
    Result result;
    const auto [low, high] = bracket;
    forEachChunk(transform, block, [&, low = low, high = high](const Chunk& chunk) {
      const auto values = chunk.column(0), weights = chunk.weights();
      const auto sumWeightsIf = [&](auto predicate) {
        PerRow selected(chunk.size());
        for (Index row = 0; row < chunk.size(); ++row)
          selected[row] = weights[row] * predicate(values[row]);
        return selected.sum();
      };
      result.belowLow += sumWeightsIf([=](double value) { return value < low ? 1.0 : 0.0; });
      result.upToLow += sumWeightsIf([=](double value) { return value <= low ? 1.0 : 0.0; });
      result.upToHigh += sumWeightsIf([=](double value) { return value <= high ? 1.0 : 0.0; });
      WeightedValue inside[kChunkRows];
      Index count = 0;
      for (Index row = 0; row < chunk.size(); ++row) {
        inside[count] = {values[row], weights[row]};
        count += int{values[row] > low} & int{values[row] < high};
      }
      result.inside.insert(result.inside.end(), inside, inside + count);
    });
    return result;
  }
};

// Finds the first row among the medians, and their energy.
struct MedianRowPass {
  struct Result {
    Index row = std::numeric_limits<Index>::max();
    double distances = 0;

    void merge(const Result& other) {
      row = std::min(row, other.row), distances += other.distances;
    }
  };

  MetricTransform transform;
  Interval medians;

  Result operator()(const Block& block) const {
    Result result;
    forEachChunk(transform, block, [&](const Chunk& chunk) {
      const auto values = chunk.column(0);
      result.distances += ((values - medians.low).abs() * chunk.weights()).sum();
      if ((medians.low - values).max(values - medians.high).minCoeff() > 0) return;
      for (Index row = 0; row < chunk.size(); ++row) {
        if (values[row] < medians.low || values[row] > medians.high) continue;
        result.row = std::min(result.row, chunk.first() + row);
      }
    });
    return result;
  }
};

}  // namespace

std::optional<RankedItem> selectMedian(Context& context, const Points& rows,
                                       const MetricTransform& transform, const Query& query) {
  const MemoryDataset data(rows);
  const Interval bracket = estimateBracket(rows, transform.scale, query);
  auto [belowLow, upToLow, upToHigh, inside] = data.run(context, BracketPass{transform, bracket});

  // When the weight splits evenly, every value between the two halves is a median.
  const double half = transform.totalWeight / 2, tolerance = kTieTolerance * half;
  if (belowLow >= half - tolerance || upToHigh <= half + tolerance) return std::nullopt;
  if (bracket.low > -kInfinity) {
    inside.push_back({bracket.low, upToLow - belowLow});
    inside.push_back({bracket.high, upToHigh});  // At least the remaining weight.
  }
  if (inside.empty()) return std::nullopt;
  const Interval medians{selectQuantile(inside, half - tolerance - belowLow),
                         selectQuantile(inside, half + tolerance - belowLow)};
  const auto median = data.run(context, MedianRowPass{transform, medians});
  if (median.row >= rows.rows) return std::nullopt;
  return RankedItem{median.row, median.distances / transform.totalWeight};
}

}  // namespace exemplars
