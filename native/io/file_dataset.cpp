#include "io/file_dataset.h"

namespace exemplars {
namespace {

// Copies to and loads from whole cache lines are the fastest.
constexpr Index kCacheLine = 64;
// Stored rows that must be rearranged are read this many bytes at a time, however few of their
// columns a block keeps.
constexpr Index kStagingBytes = 1 << 17;

void readStored(const FilePart& part, Index row, Index count, void* destination) {
  part.file->read(destination, count * part.rowBytes(), part.offset + row * part.rowBytes());
}

template <class Stored, class T>
void readRearranged(const FilePart& part, Index row, Index count, Index columns, T* values,
                    double* weights) {
  const Index batchRows = std::min(count, ceilDiv(kStagingBytes, part.rowBytes()));
  Matrix<Stored> staging(batchRows, part.width);
  for (Index readCount = 0; readCount < count; readCount += batchRows) {
    const Index rows = std::min(batchRows, count - readCount);
    readStored(part, row + readCount, rows, staging.data());
    for (Index index = 0; index < rows; ++index) {
      const Stored* storedRow = &staging(index, 0);
      if (part.positions.empty()) values = std::copy_n(storedRow, columns, values);
      for (const Index position : part.positions) *values++ = static_cast<T>(storedRow[position]);
      if (part.weightPosition) *weights++ = storedRow[*part.weightPosition];
    }
  }
}

template <class T>
void readPart(const FilePart& part, Index row, Index count, Index columns, T* values,
              double* weights) {
  if (part.dtype == kDTypeOf<T> && part.positions.empty() && !part.weightPosition) {
    readStored(part, row, count, values);
  } else {
    visitDType(part.dtype, [&]<class Stored>(Stored) {
      readRearranged<Stored>(part, row, count, columns, values, weights);
    });
  }
}

}  // namespace

FileDataset::FileDataset(Index rows, Index columns, DType dtype, std::vector<FilePart> parts,
                         const double* weights)
    : Dataset(rows, columns), dtype_(dtype), parts_(std::move(parts)), weights_(weights) {}

Points FileDataset::read(Index first, Index count, Bytes& buffer) const {
  Points block{nullptr, dtype_, count, columns(), weights_ ? weights_ + first : nullptr};
  const bool storesWeights = parts_.front().weightPosition.has_value();
  const Index valueBytes = roundUp(count * block.rowBytes(), kCacheLine);
  const std::size_t bytes = kCacheLine + valueBytes + (storesWeights ? count * sizeof(double) : 0);
  if (buffer.size() < bytes) buffer.resize(bytes);
  std::uint8_t* const values =
      buffer.data() + (kCacheLine - reinterpret_cast<std::uintptr_t>(buffer.data()) % kCacheLine);
  double* const weights = reinterpret_cast<double*>(values + valueBytes);

  auto part = std::ranges::upper_bound(parts_, first, {}, &FilePart::first) - 1;
  for (Index readCount = 0; readCount < count; ++part) {
    const Index row = first + readCount - part->first,
                rows = std::min(count - readCount, part->rows - row);
    visitDType(dtype_, [&]<class T>(T) {
      readPart(*part, row, rows, columns(), reinterpret_cast<T*>(values) + readCount * columns(),
               storesWeights ? weights + readCount : nullptr);
    });
    readCount += rows;
  }
  block.data = values;
  if (storesWeights) block.weights = weights;
  return block;
}

}  // namespace exemplars
