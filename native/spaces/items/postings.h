#pragma once

#include <numeric>
#include <span>

#include "core/types.h"

namespace exemplars {

// An inverted index: a list of values for each key below a limit, in one array.
template <class Value>
class Postings {
 public:
  // Calls forEachEntry(add) twice, which must call add(key, value) for the same entries.
  template <class ForEachEntry>
  Postings(Index keyCount, const ForEachEntry& forEachEntry) : offsets_(keyCount + 2) {
    forEachEntry([&](Index key, const Value&) { ++offsets_[key + 2]; });
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    values_.resize(offsets_.back());
    forEachEntry([&](Index key, const Value& value) { values_[offsets_[key + 1]++] = value; });
  }
  Postings() = default;

  // In the order in which they were added.
  std::span<const Value> operator[](Index key) const {
    return {values_.data() + offsets_[key], values_.data() + offsets_[key + 1]};
  }

 private:
  std::vector<Index> offsets_;
  std::vector<Value> values_;
};

}  // namespace exemplars
