#include "spaces/items/jaccard_space.h"
#include "spaces/items/postings.h"
#include "spaces/items/symbol_index.h"

namespace exemplars {
namespace {

// Relative to the terms of a bound.
constexpr double kJaccardSlack = 1e-9;

// An inverted index of its sets, so that the work grows with the intersections alone.
class TokenSetPanel final : public ItemPanel {
 public:
  TokenSetPanel(Context& context, const Sequences<Symbol>& sets, ItemList items) : sets_(sets) {
    for (const Index item : items) {
      context.throwIfCancelled();
      sizes_.push_back(static_cast<double>(sets.getLength(item)));
      for (const Symbol token : sets[item]) tokens_.insert(token);
    }
    lanes_ = Postings<std::uint8_t>(tokens_.size(), [&](const auto& add) {
      for (std::size_t lane = 0; lane < items.size(); ++lane) {
        context.throwIfCancelled();
        for (const Symbol token : sets[items[lane]])
          add(tokens_.find(token), static_cast<std::uint8_t>(lane));
      }
    });
  }

  void computeDistances(Context& context, ItemList others, double* out) const override {
    const Index width = std::ssize(sizes_);
    std::int32_t intersections[kMaxPanelSize] = {};
    for (const Index other : others) {
      context.throwIfCancelled();
      for (const Symbol token : sets_[other]) {
        for (const std::uint8_t lane : lanes_[tokens_.find(token)]) ++intersections[lane];
      }
      const auto size = static_cast<double>(sets_.getLength(other));
#pragma omp simd
      for (Index lane = 0; lane < width; ++lane) {
        const double sizeSum = size + sizes_[lane];
        out[lane] = computeJaccardDistance(sizeSum, sizeSum - 2.0 * intersections[lane]);
        intersections[lane] = 0;
      }
      out += width;
    }
  }

 private:
  Sequences<Symbol> sets_;
  std::vector<double> sizes_;
  SymbolIndex tokens_;
  Postings<std::uint8_t> lanes_;
};

// The prefix filter (Chaudhuri, Ganti and Kaushik, 2006). A set within the radius of `a` lacks at
// most radius·|a| of its tokens, so the two share one of the rarest radius·|a| + 1 of each.
class PrefixIndex final : public RangeIndex {
 public:
  PrefixIndex(Context& context, const Sequences<Symbol>& sets, Index tokenCount, double radius)
      : sets_(sets), radius_(radius + kJaccardSlack), frequencies_(tokenCount) {
    context.reserveMemory(4.0 * sets.values.size() + 12.0 * tokenCount, "an index of the sets");
    for (Index item = 0; item < sets.size(); ++item) {
      context.throwIfCancelled();
      for (const Symbol token : sets[item]) ++frequencies_[token];
    }
    items_ = Postings<std::int32_t>(tokenCount + 1, [&](const auto& add) {
      for (Index item = 0; item < sets.size(); ++item) {
        context.throwIfCancelled();
        for (const Symbol token : getPrefix(item)) add(token, static_cast<std::int32_t>(item));
      }
    });
  }

  void findCandidates(Context& context, Index item, std::vector<Index>& out) const override {
    const Index size = sets_.getLength(item);
    for (const Symbol token : getPrefix(item)) {
      context.throwIfCancelled();
      for (const Index other : items_[token]) {
        const Index otherSize = sets_.getLength(other);
        if (std::abs(size - otherSize) <= radius_ * std::max(size, otherSize)) out.push_back(other);
      }
    }
  }

 private:
  // Empty sets share a token of their own.
  std::vector<Symbol> getPrefix(Index item) const {
    std::vector<Symbol> tokens(sets_[item].begin(), sets_[item].end());
    if (tokens.empty()) return {static_cast<Symbol>(frequencies_.size())};
    const Index last =
        std::min(static_cast<Index>(radius_ * tokens.size()), std::ssize(tokens) - 1);
    std::ranges::nth_element(tokens, tokens.begin() + last, {},
                             [&](Symbol token) { return std::pair(frequencies_[token], token); });
    tokens.resize(last + 1);
    return tokens;
  }

  Sequences<Symbol> sets_;
  double radius_;
  std::vector<std::int32_t> frequencies_;
  Postings<std::int32_t> items_;
};

class TokenSetSpace final : public SetSpace {
 public:
  TokenSetSpace(const Shape& shape, const Sequences<Symbol>& sets, Index tokenCount)
      : SetSpace(shape), sets_(sets), tokenCount_(tokenCount) {}

  void appendTokens(Index item, std::vector<Symbol>& out) const override {
    out.insert(out.end(), sets_[item].begin(), sets_[item].end());
  }

  std::unique_ptr<ItemPanel> createPanel(Context& context, ItemList items) const override {
    return std::make_unique<TokenSetPanel>(context, sets_, items);
  }

  // Indexing one set costs less than indexing the targets.
  void computeDistances(Context& context, Index from, ItemList targets,
                        double* out) const override {
    TokenSetPanel(context, sets_, {&from, 1}).computeDistances(context, targets, out);
  }

  // |a ∪ b| is at least |a| and at least |b|, and with either in its place the similarities can be
  // summed by token.
  void boundDistanceSums(Context& context, ItemList items, double* out) const override {
    struct TokenSums {
      double weight = 0, weightPerSize = 0;
    };
    SymbolIndex tokens;
    std::vector<TokenSums> sums;
    double totalWeight = 0;
    for (const Index item : items) {
      context.throwIfCancelled();
      const double weight = getWeight(item);
      totalWeight += weight;
      for (const Symbol token : sets_[item]) {
        const Index number = tokens.insert(token);
        sums.resize(tokens.size());
        sums[number].weight += weight;
        sums[number].weightPerSize += weight / sets_.getLength(item);
      }
    }
    for (const Index item : items) {
      context.throwIfCancelled();
      TokenSums total;
      for (const Symbol token : sets_[item]) {
        total.weight += sums[tokens.find(token)].weight;
        total.weightPerSize += sums[tokens.find(token)].weightPerSize;
      }
      const Index size = sets_.getLength(item);
      const double similarity =
          size == 0 ? totalWeight : std::min(total.weight / size, total.weightPerSize);
      *out++ = totalWeight * (1 - kJaccardSlack) - similarity;
    }
  }

  std::unique_ptr<RangeIndex> createRangeIndex(Context& context, double radius) const override {
    if (radius >= 1) return nullptr;
    return std::make_unique<PrefixIndex>(context, sets_, tokenCount_, radius);
  }

 private:
  Sequences<Symbol> sets_;
  Index tokenCount_;
};

}  // namespace

std::unique_ptr<ItemSpace> createTokenSetSpace(const ItemSpace::Shape& shape,
                                               const Sequences<Symbol>& sets, Index tokenCount) {
  return std::make_unique<TokenSetSpace>(shape, sets, tokenCount);
}

}  // namespace exemplars
