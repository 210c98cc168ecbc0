#include "io/text/number.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace exemplars::number {
namespace {

// Longer numbers are left to the caller. Seventeen digits and an exponent take 24 characters.
constexpr int kMaxNumberLength = 63;

const char* skipExponent(const char* cursor, const char* end) {
  if (cursor == end || (*cursor != 'e' && *cursor != 'E')) return cursor;
  const char* digits = cursor + 1;
  if (digits < end && (*digits == '-' || *digits == '+')) ++digits;
  std::uint64_t unused = 0;
  const char* last = readDigits(digits, end, unused);
  return last == digits ? cursor : last;
}

}  // namespace

const char* convertGeneral(const char* first, const char* last, const char* end, double& value) {
  last = skipExponent(last, end);
  if (last - first > kMaxNumberLength) return nullptr;
  char copy[kMaxNumberLength + 1];
  char* copyEnd = std::replace_copy(first, last, copy, ',', '.');
#ifdef __cpp_lib_to_chars
  const auto [parsedEnd, error] = std::from_chars(copy, copyEnd, value);
  return error == std::errc() && parsedEnd == copyEnd ? last : nullptr;
#else
  // Apple's library lacks from_chars for doubles. Under a locale with another decimal mark strtod
  // stops early, which leaves the number to the caller.
  *copyEnd = '\0';
  char* parsedEnd = nullptr;
  value = std::strtod(copy, &parsedEnd);
  return parsedEnd == copyEnd && std::isfinite(value) ? last : nullptr;
#endif
}

}  // namespace exemplars::number
