// The element types in which rows are read in place. Loops are compiled for float64 and float32
// only. The other types are "encoded": they are decoded to float32, exactly, a few rows at a time.
#pragma once

#include <array>
#include <bit>
#include <string_view>
#include <type_traits>

#include "core/types.h"

namespace exemplars {

// kBit is packed high bit first, and each row is padded to a whole number of bytes.
enum class DType { kFloat64, kFloat32, kFloat16, kBFloat16, kInt8, kUint8, kBit };

// As lib/schema names them.
inline constexpr std::array<std::pair<std::string_view, DType>, 7> kDTypeNames{
    {{"float64", DType::kFloat64},
     {"float32", DType::kFloat32},
     {"float16", DType::kFloat16},
     {"bfloat16", DType::kBFloat16},
     {"int8", DType::kInt8},
     {"uint8", DType::kUint8},
     {"bit", DType::kBit}}};

constexpr bool isEncoded(DType dtype) { return dtype > DType::kFloat32; }

// Calls visitor(T{}) with the C++ type of a decoded element: double or float.
template <class Visitor>
decltype(auto) visitDType(DType dtype, const Visitor& visitor) {
  if (dtype == DType::kFloat64) return visitor(double{});
  return visitor(float{});
}

template <class T>
  requires std::is_same_v<T, float> || std::is_same_v<T, double>
inline constexpr DType kDTypeOf = std::is_same_v<T, float> ? DType::kFloat32 : DType::kFloat64;

inline Index getRowBytes(DType dtype, Index columns) {
  static constexpr std::uint8_t kElementBits[] = {64, 32, 16, 16, 8, 8, 1};
  return (columns * kElementBits[static_cast<int>(dtype)] + 7) >> 3;
}

// One element of a row of an encoded type.
inline float decodeElement(DType dtype, const void* row, Index column) {
  const auto* bytes = static_cast<const std::uint8_t*>(row);
  switch (dtype) {
    case DType::kFloat16:
      return static_cast<const Eigen::half*>(row)[column];
    case DType::kBFloat16:
      return std::bit_cast<float>(std::uint32_t{static_cast<const std::uint16_t*>(row)[column]}
                                  << 16);
    case DType::kInt8:
      return static_cast<std::int8_t>(bytes[column]);
    case DType::kBit:
      return bytes[column >> 3] >> (~column & 7) & 1;
    default:
      return bytes[column];
  }
}

// Writes the rows × columns values of consecutive rows of an encoded type.
void decodeRows(DType dtype, const void* data, Index rows, Index columns, float* out);

}  // namespace exemplars
