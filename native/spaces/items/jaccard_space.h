// Sets under 1 − |a ∩ b| / |a ∪ b|, which is 0 for two empty sets.
#pragma once

#include "core/points.h"
#include "spaces/items/item_space.h"
#include "spaces/items/sequences.h"

namespace exemplars {

// `sizeSum` is |a| + |b|, and `mismatches` the size of their symmetric difference. The one division
// rounds correctly, so that 3 of 10 is within a radius of 0.3.
inline double computeJaccardDistance(double sizeSum, double mismatches) {
  return 2 * mismatches / std::max(sizeSum + mismatches, 1.0);
}

class SetSpace : public ItemSpace {
 public:
  virtual void appendTokens(Index item, std::vector<Symbol>& out) const = 0;

 protected:
  explicit SetSpace(const Shape& shape) : ItemSpace(shape, true) {}
};

// Each set lists distinct tokens below `tokenCount`. It borrows the arrays of `sets`.
std::unique_ptr<ItemSpace> createTokenSetSpace(const ItemSpace::Shape& shape,
                                               const Sequences<Symbol>& sets, Index tokenCount);

// Each set is a row of DType::kBit. It copies the rows.
std::unique_ptr<ItemSpace> createBitSetSpace(Context& context, const ItemSpace::Shape& shape,
                                             const Points& rows);

}  // namespace exemplars
