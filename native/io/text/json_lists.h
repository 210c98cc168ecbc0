// The fast path for JSON: parses its long arrays of numbers, and leaves the rest to JSON.parse.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/function_ref.h"

namespace exemplars {

// The lexical state between two chunks of text.
enum class JsonState { outsideString, insideString, afterBackslash };

struct JsonLists {
  // For each array: its start and end in the text, and the end of its values in `numbers`.
  std::vector<std::int32_t> ranges;
  JsonState endState = JsonState::outsideString;
};

// Finds the arrays of at least `minLength` numbers that lie within one line of `text`, which is
// under 2 GiB. `numbers` has one element for every two bytes. `throwIfCancelled` is called often.
JsonLists parseJsonLists(std::string_view text, JsonState state, int minLength,
                         std::span<double> numbers, FunctionRef<void()> throwIfCancelled);

}  // namespace exemplars
