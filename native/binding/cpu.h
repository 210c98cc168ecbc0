// Finds the best variant of the addon that this CPU and operating system can run.
#pragma once

#if defined(_M_X64)
#include <intrin.h>
#elif defined(__x86_64__)
#include <cpuid.h>
#endif

#if defined(__APPLE__)
#include <sys/sysctl.h>
#endif

#include <initializer_list>

namespace exemplars {

#if defined(_M_X64) || defined(__x86_64__)

struct CpuidLeaf {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

inline CpuidLeaf readCpuid(unsigned number) {
  CpuidLeaf leaf;
#if defined(_M_X64)
  __cpuidex(reinterpret_cast<int*>(&leaf), static_cast<int>(number), 0);
#else
  __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
#endif
  return leaf;
}

// The register files that the operating system saves when it switches threads.
inline unsigned readXcr0() {
#if defined(_M_X64)
  return static_cast<unsigned>(_xgetbv(0));
#else
  unsigned low, high;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
#endif
}

inline bool hasBits(unsigned word, std::initializer_list<int> bits) {
  for (int bit : bits) {
    if (!(word >> bit & 1)) return false;
  }
  return true;
}

inline bool hasAvx512Registers() {
#if defined(__APPLE__)
  // macOS enables them in XCR0 only once a thread uses them.
  int isSupported = 0;
  size_t size = sizeof isSupported;
  return sysctlbyname("hw.optional.avx512f", &isSupported, &size, nullptr, 0) == 0 && isSupported;
#else
  return hasBits(readXcr0(), {5, 6, 7});  // Masks and ZMM
#endif
}

inline const char* findBestVariant() {
  const bool hasV3 =
      readCpuid(0).eax >= 7 &&
      hasBits(readCpuid(1).ecx, {12, 22, 27, 28, 29}) &&  // FMA MOVBE OSXSAVE AVX F16C
      hasBits(readCpuid(7).ebx, {3, 5, 8}) &&             // BMI1 AVX2 BMI2
      hasBits(readCpuid(0x80000001).ecx, {5}) &&          // LZCNT
      hasBits(readXcr0(), {1, 2});                        // XMM YMM
  if (!hasV3) return "baseline";
  const bool hasV4 = hasBits(readCpuid(7).ebx, {16, 17, 28, 30, 31}) &&  // AVX-512 F DQ CD BW VL
                     hasAvx512Registers();
  return hasV4 ? "x86-64-v4" : "x86-64-v3";
}

#else

inline const char* findBestVariant() { return "baseline"; }

#endif

}  // namespace exemplars
