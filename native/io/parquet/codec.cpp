#include "io/parquet/codec.h"

#include <snappy-c.h>
#include <zstd.h>

namespace exemplars::parquet {

void Decompressor::decompress(Codec codec, ByteSpan input, std::span<std::uint8_t> output) {
  std::size_t size = output.size();
  if (codec == Codec::snappy) {
    require(snappy_uncompress(reinterpret_cast<const char*>(input.data()), input.size(),
                              reinterpret_cast<char*>(output.data()), &size) == SNAPPY_OK);
  } else {
    if (!zstdContext_) zstdContext_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!zstdContext_) throw std::bad_alloc();
    // An error code is larger than any size.
    size = ZSTD_decompressDCtx(zstdContext_.get(), output.data(), size, input.data(), input.size());
  }
  require(size == output.size());
}

}  // namespace exemplars::parquet
