// The PageHeader struct of parquet.thrift, in Thrift's compact protocol.
#pragma once

#include "io/parquet/input.h"

namespace exemplars::parquet {

enum PageType { kDataPage = 0, kDictionaryPage = 2, kDataPageV2 = 3 };
enum Encoding { kPlain = 0, kPlainDictionary = 2, kRle = 3, kRleDictionary = 8 };

struct PageHeader {
  int type = -1;
  int uncompressedBytes = 0;
  int compressedBytes = 0;
  int valueCount = 0;
  int encoding = -1;
  // Version 1 only.
  int definitionEncoding = kRle;
  int repetitionEncoding = kRle;
  // Version 2 only, where the levels precede the compressed part.
  int definitionBytes = 0;
  int repetitionBytes = 0;
  bool isCompressed = true;
};

// Every integer of the result is non-negative, except an absent type or encoding.
PageHeader readPageHeader(Input& input);

}  // namespace exemplars::parquet
