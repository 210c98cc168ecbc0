#include "algorithms/structure/association.h"

#include "algorithms/structure/geometry.h"
#include "core/function_ref.h"
#include "spaces/items/table_space.h"
#include "spaces/tiles.h"

namespace exemplars::structure {
namespace {

// The statistic must exceed that of every shuffle by this factor, which ignores weak associations.
constexpr Index kShuffleCount = 49;
constexpr double kMinVarianceRatio = 1.05;
// If it exceeds the first few by this factor, the others are skipped.
constexpr Index kMinShuffleCount = 5;
constexpr double kClearVarianceRatio = 2;
constexpr Index kTradesPerSet = 4;
// The sample of sets ends once it has this many tokens.
constexpr Index kMaxSampledTokens = 1 << 20;

// `space` has at most kMaxPanelSize items.
double computeDistanceVariance(Context& context, const ItemSpace& space,
                               const Vector<double>& weights) {
  const Index size = space.size();
  const std::vector<Index> items = tiles::createIndexRange(size);
  Matrix<double> distances(size, size);
  space.createPanel(context, items)->computeDistances(context, items, distances.data());
  Column means(size);
  double mean = 0, variance = 0;
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < size; ++j) means[i] += weights[j] * distances(i, j);
    mean += weights[i] * means[i];
  }
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < size; ++j) {
      const double centred = distances(i, j) - means[i] - means[j] + mean;
      variance += weights[i] * weights[j] * centred * centred;
    }
  }
  return variance;
}

// `shuffle` modifies the arrays that `space` borrows.
bool beatsShuffles(Context& context, const ItemSpace& space, Vector<double> weights,
                   FunctionRef<void()> shuffle) {
  weights /= weights.sum();
  const double observed = computeDistanceVariance(context, space, weights);
  double highest = 0;
  for (Index count = 1; count <= kShuffleCount; ++count) {
    shuffle();
    highest = std::max(highest, computeDistanceVariance(context, space, weights));
    if (!(observed > kMinVarianceRatio * highest)) return false;
    if (count >= kMinShuffleCount && observed > kClearVarianceRatio * highest) break;
  }
  return true;
}

// Deals the tokens that only one of two sorted sets has at random, and keeps both sorted (Strona
// et al., 2014).
void tradeTokens(std::span<Symbol> a, std::span<Symbol> b, Random& random) {
  std::vector<Symbol> merged(a.size() + b.size());
  std::ranges::merge(a, b, merged.begin());
  const auto isShared = [&](std::size_t i) {
    return i + 1 < merged.size() && merged[i] == merged[i + 1];
  };
  Index sharedCount = 0;
  for (std::size_t i = 0; i < merged.size(); ++i) sharedCount += isShared(i);
  Index remainingInA = std::ssize(a) - sharedCount, remainingInB = std::ssize(b) - sharedCount;
  Symbol *nextA = a.data(), *nextB = b.data();
  for (std::size_t i = 0; i < merged.size(); ++i) {
    if (isShared(i)) {
      *nextA++ = *nextB++ = merged[i++];
    } else if (random.below(remainingInA + remainingInB) < remainingInA) {
      *nextA++ = merged[i];
      --remainingInA;
    } else {
      *nextB++ = merged[i];
      --remainingInB;
    }
  }
}

}  // namespace

bool hasAssociatedColumns(Context& context, const MixedSample& sample, bool shufflesDiscrete,
                          Random& random) {
  const auto& [numbers, allWeights] = sample.numbers;
  const std::vector<Index> rows =
      drawItems(allWeights.size(), allWeights.data(), kMaxPanelSize, random);
  const Index size = rows.size(), categoryCount = sample.categories.size();
  std::vector<Column> columns(categoryCount + numbers.cols(), Column(size));
  Table table{{}, false, 1, 1, std::nullopt};
  for (Index c = 0; c < std::ssize(columns); ++c) {
    const bool isCategorical = c < categoryCount;
    double lowest = kInfinity, highest = -kInfinity;
    for (Index i = 0; i < size; ++i) {
      const double value = columns[c][i] =
          isCategorical ? sample.categories[c][rows[i]] : numbers(rows[i], c - categoryCount);
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
    }
    // The greatest scale caps every difference between codes.
    const double scale = isCategorical
                             ? std::numeric_limits<double>::max()
                             : 1 / std::max(highest - lowest, std::numeric_limits<double>::min());
    table.columns.push_back({columns[c].data(), 1, scale, isCategorical, false});
  }
  Vector<double> weights(size);
  for (Index i = 0; i < size; ++i) weights[i] = allWeights[rows[i]];
  return beatsShuffles(context, TableSpace({size, nullptr, 1}, table), weights, [&] {
    for (Index c = 0; c < std::ssize(columns); ++c) {
      if (c < categoryCount || (shufflesDiscrete && sample.isDiscrete[c - categoryCount]))
        random.shuffle(columns[c]);
    }
  });
}

bool hasAssociatedTokens(Context& context, const SetSpace& space, Random& random) {
  std::vector<Index> items = drawItems(space.size(), space.traits().weights, kMaxPanelSize, random);
  random.shuffle(items);
  std::vector<Symbol> tokens;
  std::vector<std::int32_t> offsets{0};
  Index tokenCount = 0;
  for (const Index item : items) {
    context.throwIfCancelled();
    space.appendTokens(item, tokens);
    std::sort(tokens.begin() + offsets.back(), tokens.end());
    offsets.push_back(static_cast<std::int32_t>(tokens.size()));
    if (!tokens.empty()) tokenCount = std::max<Index>(tokenCount, tokens.back() + 1);
    if (std::ssize(tokens) >= kMaxSampledTokens) break;
  }
  const Index size = std::ssize(offsets) - 1;
  items.resize(size);
  const auto getSet = [&](Index i) {
    return std::span(tokens).subspan(offsets[i], offsets[i + 1] - offsets[i]);
  };
  const auto sets = createTokenSetSpace({size, nullptr, 1}, {tokens, offsets}, tokenCount);
  return beatsShuffles(context, *sets, gatherWeights(space, items), [&] {
    for (Index trade = 0; trade < kTradesPerSet * size; ++trade) {
      context.throwIfCancelled();
      const Index a = trade % size, b = random.below(size);
      if (a != b) tradeTokens(getSet(a), getSet(b), random);
    }
  });
}

}  // namespace exemplars::structure
