#include "spaces/bit_panel.h"
#include "spaces/items/jaccard_space.h"

namespace exemplars {
namespace {

using tiles::BitPanel;

struct BitSets {
  BitSets(Context& context, const Points& rows) : bits(rows), sizes(rows.rows) {
    for (Index item = 0; item < rows.rows; ++item) {
      context.throwIfCancelled();
      for (const std::uint64_t word : (*this)[item]) sizes[item] += std::popcount(word);
    }
  }

  Index wordCount() const { return bits.ones.cols(); }
  std::span<const std::uint64_t> operator[](Index item) const {
    return {&bits.ones.coeffRef(item, 0), static_cast<std::size_t>(wordCount())};
  }

  BitRows bits;
  std::vector<double> sizes;
};

class BitSetPanel final : public ItemPanel {
 public:
  BitSetPanel(const BitSets& sets, ItemList items) : sets_(sets), panel_(sets.bits, items) {
    for (const Index item : items) sizes_.push_back(sets.sizes[item]);
  }

  void computeDistances(Context& context, ItemList others, double* out) const override {
    constexpr Index kStep = BitPanel::kTargetStep;
    const Index width = std::ssize(sizes_);
    float mismatches[kStep][kMaxPanelSize];
    for (Index first = 0; first < std::ssize(others); first += kStep) {
      context.throwIfCancelled();
      const Index count = std::min(kStep, std::ssize(others) - first);
      const std::uint64_t* rows[kStep];
      for (Index i = 0; i < kStep; ++i)
        rows[i] = sets_[others[first + std::min(i, count - 1)]].data();
      panel_.count(rows, 0, width, mismatches[0], kMaxPanelSize);
      for (Index i = 0; i < count; ++i, out += width) {
        const double size = sets_.sizes[others[first + i]];
#pragma omp simd
        for (Index lane = 0; lane < width; ++lane)
          out[lane] = computeJaccardDistance(size + sizes_[lane], mismatches[i][lane]);
      }
    }
  }

 private:
  const BitSets& sets_;
  BitPanel panel_;
  std::vector<double> sizes_;
};

class BitSetSpace final : public SetSpace {
 public:
  BitSetSpace(Context& context, const Shape& shape, const Points& rows)
      : SetSpace(shape), sets_(context, rows) {}

  void appendTokens(Index item, std::vector<Symbol>& out) const override {
    for (Index i = 0; i < sets_.wordCount(); ++i) {
      for (std::uint64_t word = sets_[item][i]; word != 0; word &= word - 1)
        out.push_back(static_cast<Symbol>(64 * i + std::countr_zero(word)));
    }
  }

  std::unique_ptr<ItemPanel> createPanel(Context&, ItemList items) const override {
    return std::make_unique<BitSetPanel>(sets_, items);
  }

  void computeDistances(Context&, Index from, ItemList targets, double* out) const override {
    const auto source = sets_[from];
    for (const Index item : targets) {
      const auto target = sets_[item];
      int mismatches = 0;
      for (std::size_t i = 0; i < source.size(); ++i)
        mismatches += std::popcount(source[i] ^ target[i]);
      *out++ = computeJaccardDistance(sets_.sizes[from] + sets_.sizes[item], mismatches);
    }
  }

 private:
  BitSets sets_;
};

}  // namespace

std::unique_ptr<ItemSpace> createBitSetSpace(Context& context, const ItemSpace::Shape& shape,
                                             const Points& rows) {
  context.reserveMemory(rows.rows * (rows.columns / 8.0 + 16), "a copy of the sets");
  return std::make_unique<BitSetSpace>(context, shape, rows);
}

}  // namespace exemplars
