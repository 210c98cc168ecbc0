#include "core/radix_sort.h"

#include <numeric>

namespace exemplars {
namespace {

// Up to this many items, insertion beats another round of buckets.
constexpr std::size_t kMaxInserted = 24;
// More buckets than this would scatter to more cache lines than the L2 cache holds.
constexpr int kMaxBits = 12;
constexpr std::size_t kCheckMask = (1 << 16) - 1;

void insertionSort(std::span<SortEntry> items) {
  for (std::size_t next = 1; next < items.size(); ++next) {
    const SortEntry item = items[next];
    std::size_t index = next;
    for (; index > 0 && items[index - 1].key > item.key; --index) items[index] = items[index - 1];
    items[index] = item;
  }
}

// Splits by the leading bits of the keys' range until only short runs are out of order.
void sortCoarsely(Context& context, std::span<SortEntry> items, std::span<SortEntry> scratch) {
  std::uint64_t minKey = items[0].key, maxKey = minKey;
  for (const SortEntry& item : items)
    minKey = std::min(minKey, item.key), maxKey = std::max(maxKey, item.key);
  if (minKey == maxKey) return;
  const int bits = std::min<int>(std::bit_width(items.size()) + 1, kMaxBits);
  const int shift = std::max<int>(std::bit_width(maxKey - minKey), bits) - bits;

  std::vector<std::size_t> ends(((maxKey - minKey) >> shift) + 1);
  for (const SortEntry& item : items) ++ends[(item.key - minKey) >> shift];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
  for (std::size_t index = 0; index < items.size(); ++index) {
    if ((index & kCheckMask) == 0) context.throwIfCancelled();
    scratch[ends[(items[index].key - minKey) >> shift]++] = items[index];
  }
  std::copy_n(scratch.begin(), items.size(), items.begin());

  std::size_t first = 0;
  for (const std::size_t end : ends) {
    if (end - first > kMaxInserted)
      sortCoarsely(context, items.subspan(first, end - first), scratch);
    first = end;
  }
}

}  // namespace

void radixSort(Context& context, std::span<SortEntry> items, std::span<SortEntry> scratch) {
  if (items.size() > kMaxInserted) sortCoarsely(context, items, scratch);
  // Overlapping pieces finish every short run, with a check between them.
  for (std::size_t first = 0; first < items.size(); first += kCheckMask) {
    context.throwIfCancelled();
    insertionSort(items.subspan(first, std::min(kCheckMask + kMaxInserted, items.size() - first)));
  }
}

}  // namespace exemplars
