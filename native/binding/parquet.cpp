#include "binding/task.h"
#include "core/error.h"
#include "io/parquet/row_group.h"

namespace exemplars {
namespace {

constexpr double kValuesPerSecond = 2e8;

parquet::ColumnChunk readChunk(const Arguments& in) {
  const parquet::ColumnChunk chunk{
      nullptr,
      in.getArray<std::uint8_t>("bytes"),
      in.getInteger("offset"),
      in.getInteger("byteCount"),
      in.getInteger("uncompressedBytes"),
      in.getEnum<parquet::ValueType>("type", {{"INT32", parquet::ValueType::int32},
                                              {"INT64", parquet::ValueType::int64},
                                              {"FLOAT", parquet::ValueType::float32},
                                              {"DOUBLE", parquet::ValueType::float64}}),
      in.getEnum<parquet::Codec>("codec", {{"UNCOMPRESSED", parquet::Codec::none},
                                           {"SNAPPY", parquet::Codec::snappy},
                                           {"ZSTD", parquet::Codec::zstd}}),
      static_cast<int>(in.getInteger("maxDefinitionLevel")),
      in.getInteger("listLength")};
  if (in.has("bytes") &&
      (chunk.offset < 0 || chunk.offset + chunk.byteCount > std::ssize(chunk.bytes))) {
    throw Error("ERR_INTERNAL", "a column chunk lies outside its buffer");
  }
  return chunk;
}

template <class T>
Task prepareRowGroupOf(const Arguments& in) {
  const Arguments list = in.getObject("chunks");
  std::vector<parquet::ColumnChunk> chunks;
  Index rowLength = 0;
  for (Index index = 0, count = list.getInteger("length"); index < count; ++index) {
    chunks.push_back(readChunk(list.getObject(std::to_string(index).c_str())));
    rowLength += chunks.back().valuesPerRow();
  }
  const Index rowCount = in.getInteger("rowCount");
  const auto output = in.getOutputArray<T>("output", rowCount * rowLength);
  const std::string path = in.has("path") ? in.getString("path") : "";
  return {output.size() / kValuesPerSecond, [=](Context& context) mutable {
            std::optional<File> file;
            if (!path.empty()) file.emplace(path, path);
            for (auto& chunk : chunks) chunk.file = file ? &*file : nullptr;
            return Record{{"isDecoded",
                           parquet::decodeRowGroup<T>(context, chunks, rowCount, output.data())}};
          }};
}

Task prepareRowGroup(const Arguments& in) {
  return visitDType(in.getDType(), [&]<class T>(T) { return prepareRowGroupOf<T>(in); });
}

const Export rowGroupExport("decodeParquetRowGroup", prepareRowGroup);

}  // namespace
}  // namespace exemplars
