// Transparent huge pages save most of the page faults and TLB misses of a large array.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace exemplars {

// A hint, for memory that has not been written yet.
inline void adviseHugePages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePageBytes = 1 << 21;
  if (std::align(kHugePageBytes, kHugePageBytes, start, size)) {
    madvise(start, size - size % kHugePageBytes, MADV_HUGEPAGE);
  }
#endif
}

template <class T>
void reserveHugePages(std::vector<T>& items, std::size_t count) {
  items.reserve(count);
  adviseHugePages(items.data(), count * sizeof(T));
}

}  // namespace exemplars
