#include "core/dtype.h"

#include <cstring>

#include "core/kernel.h"

namespace exemplars {
namespace {

constexpr auto kBitsOfByte = [] {
  std::array<std::array<float, 8>, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    for (int bit = 0; bit < 8; ++bit) table[byte][bit] = static_cast<float>(byte >> (7 - bit) & 1);
  }
  return table;
}();

void decodeBits(const std::uint8_t* bytes, Index rows, Index columns, float* out) {
  for (Index row = 0; row < rows; ++row) {
    for (Index index = 0; index < columns / 8; ++index, out += 8)
      std::memcpy(out, kBitsOfByte[*bytes++].data(), 8 * sizeof(float));
    if (columns % 8) out = std::copy_n(kBitsOfByte[*bytes++].data(), columns % 8, out);
  }
}

#if defined(EIGEN_VECTORIZE_AVX2)
// Eight elements. Compilers and Eigen take two to ten times as long over the portable loop.
template <DType kDType>
__m256 decodeVector(const std::uint8_t* bytes) {
  const auto* address = reinterpret_cast<const __m128i*>(bytes);
  if constexpr (kDType == DType::kFloat16) {
    return _mm256_cvtph_ps(_mm_loadu_si128(address));
  } else if constexpr (kDType == DType::kBFloat16) {
    return _mm256_castsi256_ps(
        _mm256_slli_epi32(_mm256_cvtepu16_epi32(_mm_loadu_si128(address)), 16));
  } else if constexpr (kDType == DType::kInt8) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64(address)));
  } else {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64(address)));
  }
}
#endif

template <DType kDType>
void decodeElements(const void* __restrict data, Index count, float* __restrict out) {
  Index index = 0;
#if defined(EIGEN_VECTORIZE_AVX2)
  constexpr Index kStep = 32;
  for (const auto* bytes = static_cast<const std::uint8_t*>(data); index + kStep <= count;) {
    prefetch<1>(bytes + kPrefetchBytes);
    EXEMPLARS_UNROLL for (Index end = index + kStep; index < end; index += 8) {
      _mm256_storeu_ps(out + index, decodeVector<kDType>(bytes));
      bytes += getRowBytes(kDType, 8);
    }
  }
#endif
  for (; index < count; ++index) out[index] = decodeElement(kDType, data, index);
}

}  // namespace

void decodeRows(DType dtype, const void* data, Index rows, Index columns, float* out) {
  const Index count = rows * columns;
  switch (dtype) {
    case DType::kFloat16:
      return decodeElements<DType::kFloat16>(data, count, out);
    case DType::kBFloat16:
      return decodeElements<DType::kBFloat16>(data, count, out);
    case DType::kInt8:
      return decodeElements<DType::kInt8>(data, count, out);
    case DType::kBit:
      return decodeBits(static_cast<const std::uint8_t*>(data), rows, columns, out);
    default:
      return decodeElements<DType::kUint8>(data, count, out);
  }
}

}  // namespace exemplars
