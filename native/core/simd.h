// One vector register of float or double, over Eigen's packets, which follow the instruction set
// that this variant of the addon is built for.
#pragma once

#include <type_traits>

#include "core/types.h"

namespace exemplars {

template <class S>
struct Simd {
  using Packet = typename Eigen::internal::packet_traits<S>::type;
  static constexpr Index kLanes = Eigen::internal::packet_traits<S>::size;

  Packet packet;

  static Simd broadcast(S value) { return {Eigen::internal::pset1<Packet>(value)}; }

  // Reads kLanes values from any address, converting them if need be.
  template <class T>
  static EIGEN_ALWAYS_INLINE Simd load(const T* from) {
    if constexpr (std::is_same_v<S, T>) {
      return {Eigen::internal::ploadu<Packet>(from)};
    } else {
#if defined(EIGEN_VECTORIZE_AVX512)
      if constexpr (std::is_same_v<T, float>) return {_mm512_cvtps_pd(_mm256_loadu_ps(from))};
#elif defined(EIGEN_VECTORIZE_AVX)
      if constexpr (std::is_same_v<T, float>) return {_mm256_cvtps_pd(_mm_loadu_ps(from))};
#endif
      S converted[kLanes];
      for (Index lane = 0; lane < kLanes; ++lane) converted[lane] = static_cast<S>(from[lane]);
      return load(converted);
    }
  }

  void store(S* to) const { Eigen::internal::pstoreu(to, packet); }

  S sum() const { return Eigen::internal::predux(packet); }
  S reduceMin() const { return Eigen::internal::predux_min(packet); }
  S reduceMax() const { return Eigen::internal::predux_max(packet); }

  friend Simd operator+(Simd a, Simd b) { return {Eigen::internal::padd(a.packet, b.packet)}; }
  friend Simd operator-(Simd a, Simd b) { return {Eigen::internal::psub(a.packet, b.packet)}; }
  friend Simd operator*(Simd a, Simd b) { return {Eigen::internal::pmul(a.packet, b.packet)}; }
  friend Simd operator/(Simd a, Simd b) { return {Eigen::internal::pdiv(a.packet, b.packet)}; }
  friend Simd min(Simd a, Simd b) { return {Eigen::internal::pmin(a.packet, b.packet)}; }
  friend Simd max(Simd a, Simd b) { return {Eigen::internal::pmax(a.packet, b.packet)}; }
  friend Simd abs(Simd a) { return {Eigen::internal::pabs(a.packet)}; }
  friend Simd sqrt(Simd a) { return {Eigen::internal::psqrt(a.packet)}; }
  // a·b + c
  friend Simd mulAdd(Simd a, Simd b, Simd c) {
    return {Eigen::internal::pmadd(a.packet, b.packet, c.packet)};
  }

  // Comparisons give masks: lanes of all ones or all zeros.
  friend Simd operator<(Simd a, Simd b) { return {Eigen::internal::pcmp_lt(a.packet, b.packet)}; }
  friend Simd operator<=(Simd a, Simd b) { return {Eigen::internal::pcmp_le(a.packet, b.packet)}; }
  friend Simd equal(Simd a, Simd b) { return {Eigen::internal::pcmp_eq(a.packet, b.packet)}; }
  friend Simd select(Simd mask, Simd yes, Simd no) {
    return {Eigen::internal::pselect(mask.packet, yes.packet, no.packet)};
  }
};

// Far enough ahead to cover the latency of memory.
inline constexpr Index kPrefetchBytes = 4096;

// Asks for kCount values, which need not exist. The hardware's own prefetcher stops at every page,
// and loses track of loops that read several rows at once.
template <Index kCount, class T>
EIGEN_ALWAYS_INLINE void prefetch(const T* values) {
  for (Index index = 0; index < kCount; index += 64 / sizeof(T)) {
#if defined(__GNUC__)
    __builtin_prefetch(values + index);  // GCC optimises Eigen's wrapper away.
#else
    Eigen::internal::prefetch(values + index);
#endif
  }
}

}  // namespace exemplars
