#pragma once

#include <array>
#include <utility>

#include "spaces/items/sequences.h"

namespace exemplars {

// Numbers symbols from 1 in the order of their insertion. 0 stands for every other symbol. A
// look-up is in the inner loop of a panel, where std::unordered_map would take most of the time.
class SymbolIndex {
 public:
  // One more than the highest number.
  Index size() const { return size_; }

  std::int32_t find(Symbol symbol) const {
    if (symbol < kDirectCount) return direct_[symbol];
    return slots_.empty() ? 0 : slots_[findSlot(symbol)].number;
  }

  std::int32_t insert(Symbol symbol) {
    std::int32_t& number = symbol < kDirectCount ? direct_[symbol] : claimSlot(symbol).number;
    if (number == 0) number = size_++;
    return number;
  }

 private:
  static constexpr Symbol kDirectCount = 256;

  struct Slot {
    Symbol symbol = 0;
    std::int32_t number = 0;  // 0 in an empty slot.
  };

  // Fibonacci hashing, with linear probing.
  std::size_t findSlot(Symbol symbol) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = (symbol * std::uint64_t{0x9e3779b97f4a7c15} >> 32) & mask;
    while (slots_[index].number != 0 && slots_[index].symbol != symbol) index = (index + 1) & mask;
    return index;
  }

  Slot& claimSlot(Symbol symbol) {
    while (Index{4} * size_ > std::ssize(slots_)) {
      const std::size_t capacity = std::max<std::size_t>(2 * slots_.size(), kDirectCount);
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(capacity))) {
        if (slot.number != 0) slots_[findSlot(slot.symbol)] = slot;
      }
    }
    Slot& slot = slots_[findSlot(symbol)];
    slot.symbol = symbol;
    return slot;
  }

  std::array<std::int32_t, kDirectCount> direct_{};
  std::vector<Slot> slots_;
  std::int32_t size_ = 1;
};

}  // namespace exemplars
