// The fast path for Parquet: decodes the numeric columns of a row group straight into a row-major
// matrix. It accepts only complete data (no null, no list of another length, no NaN or infinity) in
// plain or dictionary encoding. TypeScript decodes every other row group, and reports its errors.
#pragma once

#include "core/context.h"
#include "io/file.h"
#include "io/parquet/codec.h"

namespace exemplars::parquet {

enum class ValueType { int32, int64, float32, float64 };

struct ColumnChunk {
  // The pages are `byteCount` bytes at `offset` in `file`, or in `bytes` if `file` is null.
  const File* file;
  ByteSpan bytes;
  Index offset;
  Index byteCount;
  Index uncompressedBytes;
  ValueType type;
  Codec codec;
  int maxDefinitionLevel;
  Index listLength;  // 0 for a scalar column.

  Index valuesPerRow() const { return std::max<Index>(listLength, 1); }
};

// Decodes the first `rowCount` rows; the chunks' values lie side by side in each row of `output`.
// Returns false, with `output` in any state, if the data is not of the kind above.
template <class T>
bool decodeRowGroup(Context& context, std::span<const ColumnChunk> chunks, Index rowCount,
                    T* output);

}  // namespace exemplars::parquet
