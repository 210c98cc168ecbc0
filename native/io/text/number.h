// Plain decimal numbers, correctly rounded and independent of the locale.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace exemplars {
namespace number {

static_assert(std::endian::native == std::endian::little);

// This many digits fit in 64 bits, and their powers of ten are exact doubles.
inline constexpr int kMaxDigits = 19;
inline constexpr double kPowersOfTen[kMaxDigits + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                        1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                        1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
inline constexpr std::uint32_t kIntegerPowersOfTen[] = {1,      10,      100,      1000,     10000,
                                                        100000, 1000000, 10000000, 100000000};

inline constexpr std::uint64_t kOnes = 0x0101010101010101, kHighBits = 0x80 * kOnes;

inline std::uint64_t loadBytes(const char* first) {
  std::uint64_t bytes;
  std::memcpy(&bytes, first, sizeof bytes);
  return bytes;
}

// The number whose decimal digits are the eight bytes, from adjacent groups of 2, 4 and 8 digits.
inline std::uint32_t combineDigits(std::uint64_t digits) {
  digits = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
  digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
  return static_cast<std::uint32_t>(digits * (std::uint64_t{10000} << 32 | 1) >> 32);
}

inline double applySign(double value, bool isNegative) {
  const auto signBit = std::uint64_t{isNegative} << 63;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) | signBit);
}

// Appends the digits at `cursor` to `mantissa`, eight at a time (SWAR), since a loop over single
// digits mispredicts its end in nearly every number.
inline const char* readDigits(const char* cursor, const char* end, std::uint64_t& mantissa) {
  while (end - cursor >= 8) {
    const std::uint64_t bytes = loadBytes(cursor) ^ '0' * kOnes;
    const int count = std::countr_zero((bytes | (bytes + 6 * kOnes)) & 0xF0 * kOnes) / 8;
    if (count == 0) return cursor;
    mantissa = mantissa * kIntegerPowersOfTen[count] + combineDigits(bytes << (64 - 8 * count));
    if (count < 8) return cursor + count;
    cursor += 8;
  }
  for (; cursor < end && *cursor >= '0' && *cursor <= '9'; ++cursor)
    mantissa = mantissa * 10 + (*cursor - '0');
  return cursor;
}

// As readDigits, where most numbers have the same one or two digits before the mark. A predicted
// branch then lets the processor start on what follows before the digits have been counted.
inline const char* readFewDigits(const char* cursor, const char* end, std::uint64_t& mantissa) {
  if (end - cursor < 3) return readDigits(cursor, end, mantissa);
  const unsigned first = cursor[0] - '0', second = cursor[1] - '0', third = cursor[2] - '0';
  if (first > 9 || (second <= 9 && third <= 9)) return readDigits(cursor, end, mantissa);
  if (second > 9) {
    mantissa = first;
    return cursor + 1;
  }
  mantissa = 10 * first + second;
  return cursor + 2;
}

// mantissa / power, if it can be rounded correctly without the general method.
inline bool divideExactly(std::uint64_t mantissa, double power, double& value) {
  const auto high = static_cast<double>(mantissa);
  value = high / power;
#ifdef FP_FAST_FMA
  // The remainder is exact, so the correction is good to about 50 bits. It decides the rounding
  // unless the number is extremely close to the midpoint between two doubles.
  if (mantissa <= std::uint64_t{1} << 53) return true;
  const auto low = static_cast<std::int64_t>(mantissa - static_cast<std::uint64_t>(high));
  const double correction = (std::fma(-value, power, high) + static_cast<double>(low)) / power;
  const double lowerRounding = value + correction * (1 - 0x1p-40);
  value += correction * (1 + 0x1p-40);
  return value == lowerRounding;
#else
  // Both are then exact (Clinger, "How to read floating point numbers accurately", 1990).
  return mantissa <= std::uint64_t{1} << 53;
#endif
}

// The general method, for digits from `first` up to `last` and any exponent after them.
const char* convertGeneral(const char* first, const char* last, const char* end, double& value);

}  // namespace number

// Reads [-]digits[mark digits][e[±]digits] at `first`, and returns where it ends. Returns nullptr
// if no finite number starts there, or if this fast path leaves it to the caller's general one.
inline const char* readNumber(const char* first, const char* end, char decimalMark, double& value,
                              bool expectsFewDigits = false) {
  const bool isNegative = first < end && *first == '-';
  std::uint64_t mantissa = 0;
  const char* cursor = expectsFewDigits ? number::readFewDigits(first + isNegative, end, mantissa)
                                        : number::readDigits(first + isNegative, end, mantissa);
  auto digitCount = cursor - first - isNegative;
  decltype(digitCount) fractionDigitCount = 0;
  if (cursor < end && *cursor == decimalMark) {
    const char* fraction = cursor + 1;
    cursor = number::readDigits(fraction, end, mantissa);
    fractionDigitCount = cursor - fraction;
    digitCount += fractionDigitCount;
    if (fractionDigitCount == 0 && decimalMark == ',') return nullptr;
  }
  if (digitCount == 0) return nullptr;
  const bool hasExponent = cursor < end && (*cursor | ' ') == 'e';
  if (hasExponent || digitCount > number::kMaxDigits ||
      !number::divideExactly(mantissa, number::kPowersOfTen[fractionDigitCount], value)) {
    return number::convertGeneral(first, cursor, end, value);
  }
  value = number::applySign(value, isNegative);
  return cursor;
}

// As readNumber, for a field of at most eight characters and no exponent; nullptr for any other.
// Its end is found first, so that the processor can start on the next field meanwhile.
inline const char* readShortNumber(const char* first, const char* end, char delimiter,
                                   char decimalMark, double& value) {
  using namespace number;
  if (end - first <= 8) return nullptr;
  // The first high bit is at the delimiter, at whitespace, or at a byte that is not ASCII.
  const std::uint64_t rest = loadBytes(first + 1);
  const auto stops =
      (((rest ^ delimiter * kOnes) - kOnes) | (rest - (' ' + 1) * kOnes)) & kHighBits;
  if (stops == 0) return nullptr;
  const int length = std::countr_zero(stops) / 8 + 1, shift = 64 - 8 * length;
  const char* const last = first + length;
  std::uint64_t digits = (loadBytes(first) ^ '0' * kOnes) << shift;
  std::uint64_t nonDigits = (digits | (digits + (0x80 - 10) * kOnes)) & kHighBits;
  if (nonDigits == 0) {
    value = combineDigits(digits);
    return last;
  }
  // Turn the sign into a leading zero.
  const bool isNegative = *first == '-';
  digits ^= std::uint64_t{isNegative} * ('-' ^ '0') << shift;
  nonDigits &= nonDigits - isNegative;
  if (nonDigits == 0) {
    value = -static_cast<double>(combineDigits(digits));
    return length > 1 ? last : nullptr;
  }
  const int fractionDigitCount = 7 - std::countr_zero(nonDigits) / 8;
  if ((nonDigits & (nonDigits - 1)) != 0 || fractionDigitCount == 0 ||
      last[-1 - fractionDigitCount] != decimalMark) {
    return nullptr;
  }
  // Move the integer part up by one byte, over the mark.
  digits = (digits & ((nonDigits >> 7) - 1)) << 8 | (digits & (0 - (nonDigits << 1)));
  value = applySign(combineDigits(digits) / kPowersOfTen[fractionDigitCount], isNegative);
  return last;
}

}  // namespace exemplars
