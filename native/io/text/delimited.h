// The fast path for delimited text (RFC 4180, or separated by whitespace). It reads the records
// that hold nothing but plain numbers and labels, and only locates the others, for TypeScript to
// parse.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/function_ref.h"

namespace exemplars {

struct FieldSpec {
  int offset = -1;  // The index of its first number in a row; -1 if it is not numeric.
  int length = 0;   // The length of a list such as "[1, 2]"; 0 for a single number.
  bool isLabel = false;
  bool mustBeEmpty = false;  // A record with text in this field is irregular.
};

struct TextFormat {
  char delimiter = ',';  // A space stands for any run of spaces and tabs.
  char decimalMark = '.';
  int rowLength = 0;
  std::vector<FieldSpec> fields;
};

struct ParsedText {
  std::int32_t rows = 0;
  std::vector<std::uint8_t> labelBytes;
  std::vector<std::int32_t> labelEnds;  // Row-major: the end offset of each label in labelBytes.
  // For each record left unread: the rows before it, the lines before it, its start and its end.
  std::vector<std::int32_t> irregular;
  // Parsing stops before a record whose quote is still open at the end of the text.
  std::int32_t bytesUsed = 0;
  std::int32_t linesUsed = 0;
};

// `text` is under 2 GiB and starts at a record. The rows go to `numbers`, whose length is one
// row plus an element for every two bytes. `throwIfCancelled` is called often.
ParsedText parseDelimited(std::string_view text, const TextFormat& format,
                          std::span<double> numbers, FunctionRef<void()> throwIfCancelled);

}  // namespace exemplars
