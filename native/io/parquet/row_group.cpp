#include "io/parquet/row_group.h"

#include <bit>
#include <cmath>

#include "core/simd.h"
#include "io/parquet/hybrid.h"
#include "io/parquet/page_header.h"

namespace exemplars::parquet {
namespace {

// Enough for a header with the statistics of a numeric column.
constexpr Index kMaxHeaderBytes = 256;
// The pages that start in a tile, of about this many values and at most this many columns, are
// decoded into a buffer that stays in the cache. They are then transposed in strips that fit in L1.
constexpr Index kTileValues = 1 << 17;
constexpr Index kTileColumns = 16;
constexpr Index kStripRows = 128;
constexpr Index kRowsPerTask = 32 * kStripRows;

struct Page {
  PageHeader header;
  Index offset;
  // Its range among the chunk's values, cut off after the last row to decode.
  Index firstValue;
  Index valueCount;
};

// Unlike std::vector, it leaves its elements uninitialized.
template <class T>
using Buffer = Eigen::Array<T, Eigen::Dynamic, 1>;

// Discards the contents.
template <class T>
std::span<T> growBuffer(Buffer<T>& buffer, Index size) {
  if (buffer.size() < size) buffer.resize(size);
  return {buffer.data(), static_cast<std::size_t>(size)};
}

struct Scratch {
  Buffer<std::uint8_t> stored;
  Buffer<std::uint8_t> decompressed;
  Decompressor decompressor;
};

template <class T>
class ChunkDecoder {
 public:
  // `output` is where the chunk's first value goes.
  ChunkDecoder(const ColumnChunk& chunk, Index rowCount, Index rowLength, T* output)
      : chunk_(chunk),
        valueCount_(rowCount * chunk.valuesPerRow()),
        rowLength_(rowLength),
        output_(output) {}

  Index getRow(Index valueIndex) const { return valueIndex / chunk_.valuesPerRow(); }
  const std::vector<Page>& pages() const { return pages_; }

  // Lists the data pages, and decodes the dictionary.
  void scanPages(Context& context, Scratch& scratch) {
    for (Index offset = 0, firstValue = 0; firstValue < valueCount_;) {
      context.throwIfCancelled();
      const Index headerBytes = std::min(kMaxHeaderBytes, chunk_.byteCount - offset);
      Input input(readStored(offset, headerBytes, scratch));
      const PageHeader header = readPageHeader(input);
      const Page page{header, offset + headerBytes - std::ssize(input.remaining()), firstValue,
                      std::min<Index>(header.valueCount, valueCount_ - firstValue)};
      offset = page.offset + header.compressedBytes;
      if (header.type == kDictionaryPage) {
        decodeDictionary(page, scratch);
      } else {
        require(header.type == kDataPage || header.type == kDataPageV2);
        if (page.valueCount > 0) pages_.push_back(page);
        firstValue += header.valueCount;
      }
    }
  }

  void decodePage(const Page& page, Scratch& scratch, T* values) const {
    const PageHeader& header = page.header;
    const Index count = page.valueCount;
    Input input(readStored(page.offset, header.compressedBytes, scratch));
    ByteSpan repetitions, definitions;
    if (header.type == kDataPageV2) {
      repetitions = input.readBytes(header.repetitionBytes);
      definitions = input.readBytes(header.definitionBytes);
    }
    const Index size = header.uncompressedBytes - std::ssize(repetitions) - std::ssize(definitions);
    if (header.isCompressed) input = Input(decompress(input.remaining(), size, scratch));
    if (header.type == kDataPage) {
      const auto readLevels = [&](int encoding) {
        require(encoding == kRle);
        return input.readBytes(input.readUnsigned(4));
      };
      if (chunk_.listLength > 0) repetitions = readLevels(header.repetitionEncoding);
      if (chunk_.maxDefinitionLevel > 0) definitions = readLevels(header.definitionEncoding);
    }
    if (chunk_.listLength > 0) requireFixedLength(repetitions, page.firstValue, count);
    if (chunk_.maxDefinitionLevel > 0) requireNoNull(definitions, count);
    decodeValues(input, page, values);
  }

  // Copies those of the page's `values` that lie in rows [firstRow, endRow) to the output.
  void writeRows(const Page& page, const T* values, Index firstRow, Index endRow) const {
    const Index perRow = chunk_.valuesPerRow(), rowLength = rowLength_;
    const Index first = std::max(page.firstValue, firstRow * perRow);
    const Index end = std::min(page.firstValue + page.valueCount, endRow * perRow);
    if (perRow == 1) {
      if (first < end) prefetch<kStripRows>(values + (end - page.firstValue));
      for (Index row = first; row < end; ++row)
        output_[row * rowLength] = values[row - page.firstValue];
      return;
    }
    for (Index index = first, count = 0; index < end; index += count) {
      count = std::min(perRow - index % perRow, end - index);
      std::copy_n(values + (index - page.firstValue), count,
                  output_ + index / perRow * rowLength + index % perRow);
    }
  }

 private:
  ByteSpan readStored(Index offset, Index size, Scratch& scratch) const {
    require(size > 0 && offset + size <= chunk_.byteCount);
    if (!chunk_.file) return chunk_.bytes.subspan(chunk_.offset + offset, size);
    const auto buffer = growBuffer(scratch.stored, size);
    chunk_.file->read(buffer.data(), size, chunk_.offset + offset);
    return buffer;
  }

  ByteSpan decompress(ByteSpan stored, Index size, Scratch& scratch) const {
    if (chunk_.codec == Codec::none) return stored;
    require(size >= 0 && size <= chunk_.uncompressedBytes);
    const auto buffer = growBuffer(scratch.decompressed, size);
    scratch.decompressor.decompress(chunk_.codec, stored, buffer);
    return buffer;
  }

  void decodeDictionary(const Page& page, Scratch& scratch) {
    const PageHeader& header = page.header;
    require(header.encoding == kPlain || header.encoding == kPlainDictionary);
    const ByteSpan stored = readStored(page.offset, header.compressedBytes, scratch);
    const ByteSpan bytes = decompress(stored, header.uncompressedBytes, scratch);
    require(pages_.empty() && header.valueCount <= std::ssize(bytes));
    dictionary_.resize(header.valueCount);
    decodePlain(bytes, header.valueCount, dictionary_.data());
  }

  void requireNoNull(ByteSpan levels, Index count) const {
    const unsigned maxLevel = chunk_.maxDefinitionLevel;
    forEachRun(levels, std::bit_width(maxLevel), count,
               [&](Index, Index, std::uint32_t level) { require(level == maxLevel); });
  }

  // Repetition level 0 starts a row, so it must occur exactly at the multiples of listLength.
  void requireFixedLength(ByteSpan levels, Index firstValue, Index count) const {
    Index nextRowStart = roundUp(firstValue, chunk_.listLength) - firstValue;
    forEachRun(levels, 1, count, [&](Index first, Index length, std::uint32_t level) {
      for (Index index = first; level == 0 && index < first + length; ++index) {
        require(index == nextRowStart);
        nextRowStart += chunk_.listLength;
      }
      require(first + length <= nextRowStart);
    });
  }

  void decodeValues(Input input, const Page& page, T* values) const {
    const int encoding = page.header.encoding;
    if (encoding == kPlain) return decodePlain(input.remaining(), page.valueCount, values);
    require(encoding == kRleDictionary || encoding == kPlainDictionary);
    const int bitWidth = input.readByte();
    const std::span<const T> dictionary(dictionary_);
    forEachRun(input.remaining(), bitWidth, page.valueCount,
               [=](Index first, Index length, std::uint32_t key) {
                 require(key < dictionary.size());
                 std::fill_n(values + first, length, dictionary[key]);
               });
  }

  void decodePlain(ByteSpan bytes, Index count, T* values) const {
    const auto decodeAs = [&](auto stored) {
      require(count * sizeof stored <= bytes.size());
      Index finiteCount = 0;  // A count, unlike a branch, lets the loop be vectorized.
      for (Index index = 0; index < count; ++index) {
        std::memcpy(&stored, bytes.data() + index * sizeof stored, sizeof stored);
        values[index] = static_cast<T>(stored);
        finiteCount += std::abs(values[index]) <= std::numeric_limits<T>::max();
      }
      require(finiteCount == count);
    };
    switch (chunk_.type) {
      case ValueType::int32:
        return decodeAs(std::int32_t{});
      case ValueType::int64:
        return decodeAs(std::int64_t{});
      case ValueType::float32:
        return decodeAs(float{});
      case ValueType::float64:
        return decodeAs(double{});
    }
  }

  ColumnChunk chunk_;
  Index valueCount_;
  Index rowLength_;
  T* output_;
  std::vector<Page> pages_;
  std::vector<T> dictionary_;
};

template <class T>
class Tile {
 public:
  // Memory that one thread reuses for each of its tiles.
  struct Workspace {
    Buffer<T> values;
    std::vector<Scratch> scratch;
  };

  void addPage(const ChunkDecoder<T>& decoder, const Page& page) {
    entries_.push_back({&decoder, &page, valueCount_});
    valueCount_ += page.valueCount;
    firstRow_ = std::min(firstRow_, decoder.getRow(page.firstValue));
    endRow_ = std::max(endRow_, decoder.getRow(page.firstValue + page.valueCount - 1) + 1);
  }

  // The loops are parallel because a row group with large pages may be a single tile.
  void decode(Context& context, Workspace& workspace) const {
    T* values = growBuffer(workspace.values, valueCount_).data();
    workspace.scratch.resize(context.threads());
    context.parallelFor(std::ssize(entries_), [&](Index index, int slot) {
      const auto [decoder, page, offset] = entries_[index];
      decoder->decodePage(*page, workspace.scratch[slot], values + offset);
    });
    context.parallelForRanges(endRow_ - firstRow_, kRowsPerTask, [&](Index first, Index count) {
      for (Index row = firstRow_ + first; row < firstRow_ + first + count; row += kStripRows) {
        for (const auto [decoder, page, offset] : entries_) {
          decoder->writeRows(*page, values + offset, row, row + kStripRows);
        }
      }
    });
  }

 private:
  struct Entry {
    const ChunkDecoder<T>* decoder;
    const Page* page;
    Index offset;  // In Workspace::values.
  };

  std::vector<Entry> entries_;
  Index valueCount_ = 0;
  Index firstRow_ = std::numeric_limits<Index>::max();
  Index endRow_ = 0;
};

template <class T>
std::vector<Tile<T>> groupIntoTiles(std::span<const ColumnChunk> chunks,
                                    const std::vector<ChunkDecoder<T>>& decoders, Index rowLength) {
  Index tileWidth = std::clamp<Index>(rowLength, 1, kTileColumns);
  for (const ColumnChunk& chunk : chunks) tileWidth = std::max(tileWidth, chunk.listLength);
  const Index tileRows = ceilDiv(kTileValues, tileWidth);
  std::map<std::pair<Index, Index>, Tile<T>> tilesByPosition;
  for (Index index = 0; index < std::ssize(chunks); ++index) {
    for (const Page& page : decoders[index].pages()) {
      const Index firstRow = decoders[index].getRow(page.firstValue);
      tilesByPosition[{index / kTileColumns, firstRow / tileRows}].addPage(decoders[index], page);
    }
  }
  std::vector<Tile<T>> tiles;
  for (auto& entry : tilesByPosition) tiles.push_back(std::move(entry.second));
  return tiles;
}

}  // namespace

template <class T>
bool decodeRowGroup(Context& context, std::span<const ColumnChunk> chunks, Index rowCount,
                    T* output) {
  Index rowLength = 0;
  for (const ColumnChunk& chunk : chunks) rowLength += chunk.valuesPerRow();
  std::vector<ChunkDecoder<T>> decoders;
  for (const ColumnChunk& chunk : chunks) {
    decoders.emplace_back(chunk, rowCount, rowLength, output);
    output += chunk.valuesPerRow();
  }
  std::vector<Scratch> scratch(context.threads());
  try {
    context.parallelFor(std::ssize(chunks), [&](Index index, int slot) {
      decoders[index].scanPages(context, scratch[slot]);
    });
    const std::vector<Tile<T>> tiles = groupIntoTiles(chunks, decoders, rowLength);
    std::vector<typename Tile<T>::Workspace> workspaces(context.threads());
    context.parallelFor(std::ssize(tiles), [&](Index index, int slot) {
      tiles[index].decode(context, workspaces[slot]);
    });
  } catch (const Unsupported&) {
    return false;
  }
  return true;
}

template bool decodeRowGroup(Context&, std::span<const ColumnChunk>, Index, float*);
template bool decodeRowGroup(Context&, std::span<const ColumnChunk>, Index, double*);

}  // namespace exemplars::parquet
