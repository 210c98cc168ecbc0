#include "io/text/json_lists.h"

#include "io/text/number.h"

namespace exemplars {
namespace {

// An integer of this magnitude may be an id, whose digits TypeScript preserves.
constexpr double kMinLongInteger = 1e15;

bool isDigit(const char* cursor, const char* end) {
  return cursor < end && *cursor >= '0' && *cursor <= '9';
}

// As readNumber, without the forms that JSON forbids: ".5", "01" and "1.".
const char* readJsonNumber(const char* first, const char* end, double& value) {
  const char* digits = first + (first < end && *first == '-');
  if (!isDigit(digits, end) || (*digits == '0' && isDigit(digits + 1, end))) return nullptr;
  const char* last = readNumber(first, end, '.', value);
  if (!last || std::abs(value) >= kMinLongInteger) return nullptr;
  while (isDigit(digits, last)) ++digits;
  return digits < last && *digits == '.' && !isDigit(digits + 1, last) ? nullptr : last;
}

// Reads the items that follow "[", and returns the position after "]", or else nullptr.
const char* readList(const char* cursor, const char* end, double*& output) {
  for (double value = 0;;) {
    while (cursor < end && *cursor == ' ') ++cursor;
    cursor = readJsonNumber(cursor, end, value);
    if (!cursor || cursor == end) return nullptr;
    *output++ = value;
    if (*cursor == ']') return cursor + 1;
    if (*cursor++ != ',') return nullptr;
  }
}

}  // namespace

JsonLists parseJsonLists(std::string_view text, JsonState state, int minLength,
                         std::span<double> numbers, FunctionRef<void()> throwIfCancelled) {
  JsonLists result;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  double* output = numbers.data();
  for (const char* cursor = begin; cursor < end;) {
    const char byte = *cursor++;
    if (state == JsonState::afterBackslash) {
      state = JsonState::insideString;
    } else if (state == JsonState::insideString) {
      // A line break ends an unclosed string, as in lib/io/json/values.ts.
      if (byte == '"' || byte == '\n' || byte == '\r') state = JsonState::outsideString;
      if (byte == '\\') state = JsonState::afterBackslash;
    } else if (byte == '"') {
      state = JsonState::insideString;
    } else if (byte == '[') {
      throwIfCancelled();
      double* outputEnd = output;
      const char* listEnd = readList(cursor, end, outputEnd);
      if (!listEnd || outputEnd - output < minLength) continue;
      for (const auto offset : {cursor - 1 - begin, listEnd - begin, outputEnd - numbers.data()}) {
        result.ranges.push_back(static_cast<std::int32_t>(offset));
      }
      cursor = listEnd;
      output = outputEnd;
    }
  }
  result.endState = state;
  return result;
}

}  // namespace exemplars
