// Decompression of pages, by the Snappy and Zstandard libraries (cmake/codecs.cmake).
#pragma once

#include <memory>

#include "io/parquet/input.h"

struct ZSTD_DCtx_s;

namespace exemplars::parquet {

enum class Codec { none, snappy, zstd };

class Decompressor {
 public:
  // Throws Unsupported unless `input` is valid and expands to exactly the size of `output`.
  void decompress(Codec codec, ByteSpan input, std::span<std::uint8_t> output);

 private:
  std::shared_ptr<ZSTD_DCtx_s> zstdContext_;
};

}  // namespace exemplars::parquet
