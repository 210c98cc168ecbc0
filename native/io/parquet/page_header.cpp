#include "io/parquet/page_header.h"

namespace exemplars::parquet {
namespace {

enum FieldType { kTrue = 1, kFalse = 2, kInt32 = 5, kInt64 = 6, kBinary = 8, kStruct = 12 };

// A field's path is its id, preceded by the ids of the enclosing structs: 501 is field 1 of
// field 5.
constexpr int kPathBase = 100;

void setField(PageHeader& header, int path, int value) {
  switch (path) {
    case 1:
      header.type = value;
      break;
    case 2:
      header.uncompressedBytes = value;
      break;
    case 3:
      header.compressedBytes = value;
      break;
    case 501:
    case 701:
    case 801:
      header.valueCount = value;
      break;
    case 502:
    case 702:
    case 804:
      header.encoding = value;
      break;
    case 503:
      header.definitionEncoding = value;
      break;
    case 504:
      header.repetitionEncoding = value;
      break;
    case 805:
      header.definitionBytes = value;
      break;
    case 806:
      header.repetitionBytes = value;
      break;
    case 807:
      header.isCompressed = value != 0;
      break;
  }
}

void readStruct(Input& input, PageHeader& header, int parentPath) {
  require(parentPath < kPathBase * kPathBase);
  for (int id = 0, tag = 0; (tag = input.readByte()) != 0;) {
    id += tag >> 4;
    require(tag >> 4 != 0 && id < kPathBase);
    const int path = parentPath * kPathBase + id, type = tag & 15;
    if (type == kTrue || type == kFalse) {
      setField(header, path, type == kTrue);
    } else if (type == kInt32) {
      // Zigzag encoding. Only the checksum may be negative.
      const auto zigzag = static_cast<std::uint32_t>(input.readVarint());
      require(zigzag % 2 == 0 || path == 4);
      setField(header, path, static_cast<int>(zigzag / 2));
    } else if (type == kInt64) {
      input.readVarint();
    } else if (type == kBinary) {
      input.readBytes(input.readVarint());
    } else {
      require(type == kStruct);
      readStruct(input, header, path);
    }
  }
}

}  // namespace

PageHeader readPageHeader(Input& input) {
  PageHeader header;
  readStruct(input, header, 0);
  return header;
}

}  // namespace exemplars::parquet
