// Vectors of narrow integers, for the loop of core/kernel.h. Each 32-bit lane is a Word that packs
// two int16 or four int8 coordinates. Sums wrap, and are the same on every instruction set.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "core/kernel.h"

#if defined(EIGEN_VECTORIZE_AVX512)
#define EXEMPLARS_X86(name) _mm512_##name
#elif defined(EIGEN_VECTORIZE_AVX2)
#define EXEMPLARS_X86(name) _mm256_##name
#elif defined(EIGEN_VECTORIZE_SSE2) && !defined(EIGEN_VECTORIZE_AVX)
#define EXEMPLARS_X86(name) _mm_##name
#endif

namespace exemplars {

using Word = std::uint32_t;

// addInt16Products   total += a₀·b₀ + a₁·b₁, over the int16 halves of each lane.
// addInt8Products    The same within each half, over its bytes. Those of b must not be negative.
// sumHalves          Adds `offset` to each int16 half, then adds the halves as int32.
template <>
struct Simd<Word> {
  static constexpr Index kLanes = Simd<float>::kLanes;

#if defined(EXEMPLARS_X86)
  using Packet = decltype(EXEMPLARS_X86(set1_epi32)(0));
  Packet packet;

  static Simd broadcast(Word word) { return {EXEMPLARS_X86(set1_epi32)(static_cast<int>(word))}; }
  Simd<float> toFloat() const { return {EXEMPLARS_X86(cvtepi32_ps)(packet)}; }

  // Given the intrinsics, GCC copies or spills each accumulator at every step.
#if defined(__GNUC__) && !defined(__clang__) && defined(EIGEN_VECTORIZE_AVX2)
  static Simd addInt32(Packet total, Packet term) {
    __asm__("vpaddd %1, %0, %0" : "+v"(total) : "v"(term));
    return {total};
  }
  static Simd addInt16(Packet total, Packet term) {
    __asm__("vpaddw %1, %0, %0" : "+v"(total) : "v"(term));
    return {total};
  }
#else
  static Simd addInt32(Packet total, Packet term) {
    return {EXEMPLARS_X86(add_epi32)(total, term)};
  }
  static Simd addInt16(Packet total, Packet term) {
    return {EXEMPLARS_X86(add_epi16)(total, term)};
  }
#endif

  friend Simd addInt16Products(Simd total, Simd a, Simd b) {
    return addInt32(total.packet, EXEMPLARS_X86(madd_epi16)(a.packet, b.packet));
  }
  friend Simd addInt8Products(Simd total, Simd a, Simd b) {
#if defined(EIGEN_VECTORIZE_SSSE3)
    const Packet products = EXEMPLARS_X86(maddubs_epi16)(b.packet, a.packet);
#else
    const auto multiplyHighBytes = [](Packet x, Packet y) {
      return _mm_mullo_epi16(_mm_srai_epi16(x, 8), _mm_srai_epi16(y, 8));
    };
    const Packet products =
        _mm_add_epi16(multiplyHighBytes(a.packet, b.packet),
                      multiplyHighBytes(_mm_slli_epi16(a.packet, 8), _mm_slli_epi16(b.packet, 8)));
#endif
    return addInt16(total.packet, products);
  }
  friend Simd sumHalves(Simd total, Simd offset) {
    return {EXEMPLARS_X86(madd_epi16)(EXEMPLARS_X86(add_epi16)(total.packet, offset.packet),
                                      EXEMPLARS_X86(set1_epi16)(1))};
  }
#elif defined(EIGEN_VECTORIZE_NEON)
  using Packet = int32x4_t;
  Packet packet;

  static Simd broadcast(Word word) { return {vdupq_n_s32(static_cast<std::int32_t>(word))}; }
  Simd<float> toFloat() const { return {vcvtq_f32_s32(packet)}; }
  int16x8_t getHalves() const { return vreinterpretq_s16_s32(packet); }

  // The kernel reuses each operand, so the compiler narrows it once for several products.
  friend Simd addInt16Products(Simd total, Simd a, Simd b) {
    const Packet low = vmlal_s16(total.packet, vmovn_s32(a.packet), vmovn_s32(b.packet));
    return {vmlal_s16(low, vshrn_n_s32(a.packet, 16), vshrn_n_s32(b.packet, 16))};
  }
  friend Simd addInt8Products(Simd total, Simd a, Simd b) {
    const int16x8_t x = a.getHalves(), y = b.getHalves();
    const int16x8_t low = vmlal_s8(total.getHalves(), vmovn_s16(x), vmovn_s16(y));
    return {vreinterpretq_s32_s16(vmlal_s8(low, vshrn_n_s16(x, 8), vshrn_n_s16(y, 8)))};
  }
  friend Simd sumHalves(Simd total, Simd offset) {
    return {vpaddlq_s16(vaddq_s16(total.getHalves(), offset.getHalves()))};
  }
#else
  using Packet = std::array<Word, kLanes>;
  Packet packet;

  template <class T>
  std::array<T, sizeof(Packet) / sizeof(T)> split() const {
    return std::bit_cast<std::array<T, sizeof(Packet) / sizeof(T)>>(packet);
  }
  template <class Total, class Factor>
  Simd addProducts(Simd a, Simd b) const {
    auto totals = split<Total>();
    const auto x = a.split<Factor>(), y = b.split<Factor>();
    for (std::size_t i = 0; i < x.size(); ++i) totals[i / 2] += static_cast<Total>(x[i] * y[i]);
    return {std::bit_cast<Packet>(totals)};
  }

  static Simd broadcast(Word word) {
    Simd result;
    result.packet.fill(word);
    return result;
  }
  Simd<float> toFloat() const { return Simd<float>::load(split<std::int32_t>().data()); }

  friend Simd addInt16Products(Simd total, Simd a, Simd b) {
    return total.addProducts<Word, std::int16_t>(a, b);
  }
  friend Simd addInt8Products(Simd total, Simd a, Simd b) {
    return total.addProducts<std::uint16_t, std::int8_t>(a, b);
  }
  friend Simd sumHalves(Simd total, Simd offset) {
    auto halves = total.split<std::uint16_t>();
    for (std::size_t i = 0; i < halves.size(); ++i) halves[i] += offset.split<std::uint16_t>()[i];
    return addInt16Products(broadcast(0), Simd{std::bit_cast<Packet>(halves)}, broadcast(0x10001));
  }
#endif

  static Simd load(const Word* from) {
    Simd result;
    std::memcpy(&result.packet, from, sizeof(Packet));
    return result;
  }
};

}  // namespace exemplars

#undef EXEMPLARS_X86
