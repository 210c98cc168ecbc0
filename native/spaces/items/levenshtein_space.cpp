#include "spaces/items/levenshtein_space.h"

#include "spaces/items/levenshtein_panel.h"
#include "spaces/items/segment_index.h"
#include "spaces/items/symbol_index.h"

namespace exemplars {
namespace {

// Relative to the terms of a bound, which are sums over all items.
constexpr double kBagBoundSlack = 1e-9;

// Multisets of symbols, for the size of the intersection of one with all, in time linear in it.
class SymbolBags {
 public:
  void add(std::span<const Symbol> text, double weight) {
    forEachOccurrence(text, [&](double& total) { total += weight; });
  }

  // Σ weight·|text ∩ bag|
  double sumIntersections(std::span<const Symbol> text) {
    double sum = 0;
    forEachOccurrence(text, [&](const double& total) { sum += total; });
    return sum;
  }

 private:
  struct Occurrences {
    std::vector<double> weights;  // Entry n is the weight of the bags with over n of the symbol.
    std::size_t count = 0;        // In the current text.
  };

  template <class Visitor>
  void forEachOccurrence(std::span<const Symbol> text, const Visitor& visit) {
    for (const Symbol symbol : text) {
      const Index number = symbols_.insert(symbol);
      if (number >= std::ssize(bySymbol_)) bySymbol_.resize(number + 1);
      auto& [weights, count] = bySymbol_[number];
      if (count == weights.size()) weights.push_back(0);
      visit(weights[count++]);
    }
    for (const Symbol symbol : text) bySymbol_[symbols_.find(symbol)].count = 0;
  }

  SymbolIndex symbols_;
  std::vector<Occurrences> bySymbol_;
};

}  // namespace

std::unique_ptr<ItemPanel> LevenshteinSpace::createPanel(Context& context, ItemList items) const {
  return createLevenshteinPanel(context, strings_, items);
}

// The bag distance (Bartolini, Ciaccia and Patella, 2002) is max(|a|, |b|) − |a ∩ b|, for multisets
// of symbols. It is at most the edit distance, and both terms can be summed from histograms.
void LevenshteinSpace::boundDistanceSums(Context& context, ItemList items, double* out) const {
  SymbolBags bags;
  std::vector<double> lengthWeights;
  double lengthSum = 0;
  for (const Index item : items) {
    context.throwIfCancelled();
    const Index length = strings_.getLength(item);
    if (length >= std::ssize(lengthWeights)) lengthWeights.resize(length + 1);
    lengthWeights[length] += getWeight(item);
    lengthSum += getWeight(item) * length;
    bags.add(strings_[item], getWeight(item));
  }
  // Entry n is Σ weight·max(n, length), which grows by the weight of the lengths up to n.
  std::vector<double> maxLengthSums{lengthSum};
  double shorterWeight = 0;
  for (const double weight : lengthWeights) {
    shorterWeight += weight;
    maxLengthSums.push_back(maxLengthSums.back() + shorterWeight);
  }
  for (const Index item : items) {
    context.throwIfCancelled();
    *out++ = maxLengthSums[strings_.getLength(item)] * (1 - kBagBoundSlack) -
             bags.sumIntersections(strings_[item]);
  }
}

std::unique_ptr<RangeIndex> LevenshteinSpace::createRangeIndex(Context& context,
                                                               double radius) const {
  return createSegmentIndex(context, strings_, radius);
}

}  // namespace exemplars
