#include "metrics/bit_rows.h"

#include <cstring>

namespace exemplars {
namespace {

using BitWord = std::uint64_t;

constexpr Index kWordBits = 64, kWordBytes = 8;

// Words are little-endian, and each byte is filled from its high bit.
constexpr BitWord getColumnMask(Index column) { return BitWord{1} << (column ^ 7); }
static_assert(std::endian::native == std::endian::little);

// Reads rows of DType::kBit as words, at any alignment and without their padding.
class WordReader {
 public:
  explicit WordReader(Index columns)
      : fullWordCount_(columns / kWordBits), tailBytes_(ceilDiv(columns % kWordBits, 8)) {
    for (Index column = 0; column < columns % kWordBits; ++column)
      tailMask_ |= getColumnMask(column);
  }

  // Calls visit(index, word) for each word of the row.
  template <class Visitor>
  void forEachWord(const void* row, const Visitor& visit) const {
    const auto* bytes = static_cast<const std::uint8_t*>(row);
    for (Index index = 0; index < fullWordCount_; ++index, bytes += kWordBytes) {
      BitWord word;
      std::memcpy(&word, bytes, kWordBytes);
      visit(index, word);
    }
    if (tailBytes_ == 0) return;
    BitWord tail = 0;
    for (Index index = 0; index < tailBytes_; ++index) tail |= BitWord{bytes[index]} << 8 * index;
    visit(fullWordCount_, tail & tailMask_);
  }

 private:
  Index fullWordCount_, tailBytes_;
  BitWord tailMask_ = 0;
};

// The mask of those of at most 64 values that equal `expected`.
template <class T>
BitWord findEqual(const T* values, Index count, T expected) {
  BitWord mask = 0;
  for (Index column = 0; column < count; ++column)
    mask |= BitWord{values[column] == expected} << (column ^ 7);
  return mask;
}

}  // namespace

BitRows::BitRows(const Points& rows) : ones(rows.rows, ceilDiv(rows.columns, kWordBits)) {
  if (rows.dtype == DType::kBit) {
    const WordReader reader(rows.columns);
    for (Index row = 0; row < rows.rows; ++row) {
      reader.forEachWord(rows.slice(row, 1).data,
                         [&](Index index, BitWord word) { ones(row, index) = word; });
    }
    return;
  }
  rows.visit([&]<class Map>(Map values) {
    using T = typename Map::Scalar;
    for (Index row = 0; row < rows.rows; ++row) {
      for (Index index = 0; index < ones.cols(); ++index) {
        const T* first = &values.coeffRef(row, index * kWordBits);
        const Index count = std::min(kWordBits, rows.columns - index * kWordBits);
        ones(row, index) = findEqual(first, count, T{1});
        const BitWord binary = ones(row, index) | findEqual(first, count, T{0});
        if (std::popcount(binary) == count) continue;
        if (nonBinary.size() == 0) nonBinary.setZero(ones.rows(), ones.cols());
        for (Index column = 0; column < count; ++column)
          nonBinary(row, index) |= getColumnMask(column) & ~binary;
      }
    }
  });
}

void countMismatches(const Points& bits, const double* point, double* out) {
  BitRows packed({point, DType::kFloat64, 1, bits.columns});
  if (packed.nonBinary.size() == 0) packed.nonBinary.setZero(1, packed.ones.cols());
  const BitWord *ones = packed.ones.data(), *nonBinary = packed.nonBinary.data();
  const WordReader reader(bits.columns);
  for (Index row = 0; row < bits.rows; ++row) {
    Index count = 0;
    reader.forEachWord(bits.slice(row, 1).data, [&](Index index, BitWord word) {
      count += std::popcount((word ^ ones[index]) | nonBinary[index]);
    });
    out[row] = static_cast<double>(count);
  }
}

}  // namespace exemplars
