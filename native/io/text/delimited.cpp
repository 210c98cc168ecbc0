#include "io/text/delimited.h"

#include <algorithm>

#include "core/error.h"
#include "io/text/number.h"

namespace exemplars {
namespace {

constexpr unsigned kRecordsPerCheck = 64;

bool isLineEnd(char byte) { return byte == '\n' || byte == '\r'; }

// What the first numbers of a text have in common. It selects the fastest way to read the others.
enum class NumberShape { kShort, kFewIntegerDigits, kAny };

NumberShape detectNumberShape(std::string_view text, char delimiter, char decimalMark) {
  constexpr std::size_t kSampleBytes = 1024;
  // Below this share, mispredicted branches cost more than the predicted ones save.
  constexpr double kMinShare = 0.85;
  const char* const end = text.data() + std::min(text.size(), kSampleBytes);
  int countsByIntegerDigits[4] = {}, shortCount = 0;
  for (const char* cursor = text.data(); cursor < end;) {
    const char previous = *cursor++;
    if (previous != delimiter && previous != ' ' && !isLineEnd(previous)) continue;
    double value = 0;
    shortCount += readShortNumber(cursor, end, delimiter, decimalMark, value) != nullptr;
    cursor += cursor < end && *cursor == '-';
    std::uint64_t unused = 0;
    const auto digitCount = number::readDigits(cursor, end, unused) - cursor;
    ++countsByIntegerDigits[std::min<std::ptrdiff_t>(digitCount, 3)];
  }
  const auto [none, one, two, more] = countsByIntegerDigits;
  const double minCount = kMinShare * (one + two + more);
  if (shortCount > minCount) return NumberShape::kShort;
  return std::max(one, two) > minCount ? NumberShape::kFewIntegerDigits : NumberShape::kAny;
}

class Parser {
 public:
  Parser(std::string_view text, const TextFormat& format, std::span<double> numbers)
      : format_(format),
        shape_(detectNumberShape(text, format.delimiter, format.decimalMark)),
        begin_(text.data()),
        end_(begin_ + text.size()),
        cursor_(begin_),
        row_(numbers.data()),
        numbersEnd_(row_ + numbers.size()) {}

  ParsedText parse(FunctionRef<void()> throwIfCancelled) {
    for (unsigned recordCount = 0; cursor_ < end_; ++recordCount) {
      if (recordCount % kRecordsPerCheck == 0) throwIfCancelled();
      if (numbersEnd_ - row_ < format_.rowLength)
        throw Error("ERR_INTERNAL", "`numbers` is too short for a row");
      const char* start = cursor_;
      skipWhitespace();
      if (!isAtLineEnd()) {
        const auto labelBytes = result_.labelBytes.size();
        const auto labelCount = result_.labelEnds.size();
        if (readRecord()) {
          ++result_.rows;
          row_ += format_.rowLength;
        } else {
          result_.labelBytes.resize(labelBytes);
          result_.labelEnds.resize(labelCount);
          if (isQuoteOpen_) break;
          result_.irregular.insert(result_.irregular.end(), {result_.rows, result_.linesUsed,
                                                             getOffset(start), getOffset(cursor_)});
        }
      }
      skipLineEnd();
      result_.bytesUsed = getOffset(cursor_);
      result_.linesUsed = lineCount_;
    }
    return std::move(result_);
  }

 private:
  std::int32_t getOffset(const char* position) const {
    return static_cast<std::int32_t>(position - begin_);
  }
  bool isAtLineEnd() const { return cursor_ == end_ || isLineEnd(*cursor_); }
  bool isAtFieldEnd() const {
    return isAtLineEnd() || *cursor_ == format_.delimiter ||
           (splitsOnWhitespace() && *cursor_ == '\t');
  }
  bool splitsOnWhitespace() const { return format_.delimiter == ' '; }

  void skipWhitespace() {
    while (cursor_ < end_ && (*cursor_ == ' ' || (*cursor_ == '\t' && format_.delimiter != '\t')))
      ++cursor_;
  }

  void skipLineEnd() {
    if (cursor_ == end_) return;
    if (*cursor_++ == '\r' && cursor_ < end_ && *cursor_ == '\n') ++cursor_;
    ++lineCount_;
  }

  // Moves to the start of the next field; false at the end of the record.
  bool advanceToNextField() {
    if (!splitsOnWhitespace()) {
      if (isAtLineEnd()) return false;
      ++cursor_;
    }
    skipWhitespace();
    return !splitsOnWhitespace() || !isAtLineEnd();
  }

  // Moves to the end of the record, and returns whether it is regular.
  bool readRecord() {
    if (end_ - cursor_ > 1 && cursor_[0] == '#' && cursor_[1] == ' ') {
      cursor_ = std::find_if(cursor_, end_, isLineEnd);
      return false;
    }
    isRegular_ = true;
    bool hasNextField = true;
    const FieldSpec* const last = format_.fields.data() + format_.fields.size();
    for (const FieldSpec* field = format_.fields.data(); field != last; ++field) {
      if (!hasNextField) return false;
      if (!readPlainNumbers(field, last)) readField(*field);
      hasNextField = advanceToNextField();
    }
    for (; hasNextField; hasNextField = advanceToNextField()) {
      isRegular_ &=
          consumeField(cursor_ < end_ && *cursor_ == '"' && !splitsOnWhitespace()).empty();
    }
    return isRegular_;
  }

  // The inner loop: bare numbers between single delimiters. Leaves `field` at the last field that
  // it reached, and returns whether it has read that one too.
  bool readPlainNumbers(const FieldSpec*& field, const FieldSpec* last) {
    const char delimiter = format_.delimiter, mark = format_.decimalMark;
    if (mark == delimiter) return false;
    const char* start = cursor_;
    for (; field->offset >= 0 && field->length == 0 && !field->isLabel; ++field) {
      double& value = row_[field->offset];
      const char* stop = nullptr;
      if (shape_ == NumberShape::kShort)
        stop = readShortNumber(start, end_, delimiter, mark, value);
      if (!stop)
        stop = readNumber(start, end_, mark, value, shape_ == NumberShape::kFewIntegerDigits);
      if (!stop) break;
      if (field + 1 == last || end_ - stop < 2 || *stop != delimiter || stop[1] <= ' ') {
        cursor_ = stop;
        if (isAtFieldEnd()) return true;
        break;
      }
      start = stop + 1;
    }
    cursor_ = start;
    return false;
  }

  void readField(const FieldSpec& field) {
    const bool isNumber = field.offset >= 0 && field.length == 0;
    const bool isQuoted = cursor_ < end_ && *cursor_ == '"' && !isLiteralQuote(field);
    const std::string_view cell = consumeField(isQuoted);
    if (field.isLabel) appendLabel(cell, isQuoted);
    if (field.mustBeEmpty) isRegular_ &= cell.empty();
    if (field.offset < 0) return;
    const char* first = cell.data();
    const char* last = first + cell.size();
    isRegular_ &= isNumber
                      ? readNumber(first, last, format_.decimalMark, row_[field.offset]) == last
                      : readList(first, last, field);
  }

  // Whether the quote that starts this field is text, as in the word lists of GloVe, which escape
  // nothing. lib/io/delimited/records.ts applies the same rules.
  bool isLiteralQuote(const FieldSpec& field) const {
    const char delimiter = format_.delimiter;
    const bool isLone = cursor_ + 1 < end_ && cursor_[1] == delimiter;
    const bool startsTabbedRow = delimiter == '\t' && &field == format_.fields.data();
    if (!isLone && !startsTabbedRow && !splitsOnWhitespace()) return false;
    const char* stop = cursor_ + 1;
    for (; stop < end_ && !isLineEnd(*stop); ++stop) {
      if (*stop != '"') continue;
      if (++stop == end_ || isLineEnd(*stop)) return false;
      if (*stop != '"') return splitsOnWhitespace() && *stop != ' ' && *stop != '\t';
    }
    // The quote is still open at the end of the line. It is text if the line is a complete row.
    if (splitsOnWhitespace()) return true;
    const auto laterFieldCount = &format_.fields.back() - &field;
    const bool isVector = laterFieldCount > 1 && stop[-1] >= '0' && stop[-1] <= '9';
    return (isLone || isVector) && std::count(cursor_, stop, delimiter) == laterFieldCount;
  }

  // Moves to the end of the field, and returns it without quotes and outer whitespace.
  std::string_view consumeField(bool isQuoted) {
    const char* first = cursor_;
    if (isQuoted) return consumeQuotedField();
    const char delimiter = format_.delimiter,
               alternateDelimiter = splitsOnWhitespace() ? '\t' : delimiter;
    cursor_ = std::find_if(first, end_, [=](char byte) {
      return byte == delimiter || byte == alternateDelimiter || isLineEnd(byte);
    });
    const char* last = cursor_;
    while (last > first && last[-1] == ' ') --last;
    return {first, last};
  }

  std::string_view consumeQuotedField() {
    const char* first = ++cursor_;
    while (cursor_ < end_ && (*cursor_ != '"' || (cursor_ + 1 < end_ && cursor_[1] == '"'))) {
      if (isLineEnd(*cursor_)) {
        skipLineEnd();
      } else {
        cursor_ += *cursor_ == '"' ? 2 : 1;
      }
    }
    const std::string_view cell(first, cursor_);
    if (cursor_ == end_) {
      isQuoteOpen_ = true;
      isRegular_ = false;
      return cell;
    }
    ++cursor_;
    if (!splitsOnWhitespace()) skipWhitespace();
    for (; !isAtFieldEnd(); ++cursor_) isRegular_ = false;
    return cell;
  }

  bool readList(const char* cursor, const char* last, const FieldSpec& field) {
    const auto skipSpace = [&] {
      while (cursor < last && (*cursor == ' ' || isLineEnd(*cursor))) ++cursor;
    };
    if (cursor == last || *cursor++ != '[') return false;
    for (int item = 0; item < field.length; ++item) {
      const char* previous = cursor;
      skipSpace();
      if (item > 0 && cursor < last && *cursor == ',') ++cursor;
      skipSpace();
      if (item > 0 && cursor == previous) return false;
      cursor = readNumber(cursor, last, '.', row_[field.offset + item]);
      if (!cursor) return false;
    }
    skipSpace();
    return cursor + 1 == last && *cursor == ']';
  }

  void appendLabel(std::string_view cell, bool isQuoted) {
    auto& bytes = result_.labelBytes;
    for (std::size_t quote; isQuoted && (quote = cell.find("\"\"")) != cell.npos;) {
      bytes.insert(bytes.end(), cell.begin(), cell.begin() + quote + 1);
      cell.remove_prefix(quote + 2);
    }
    bytes.insert(bytes.end(), cell.begin(), cell.end());
    result_.labelEnds.push_back(static_cast<std::int32_t>(bytes.size()));
  }

  const TextFormat& format_;
  const NumberShape shape_;
  const char* const begin_;
  const char* const end_;
  const char* cursor_;
  double* row_;
  double* const numbersEnd_;
  ParsedText result_;
  std::int32_t lineCount_ = 0;
  bool isRegular_ = true;
  bool isQuoteOpen_ = false;
};

}  // namespace

ParsedText parseDelimited(std::string_view text, const TextFormat& format,
                          std::span<double> numbers, FunctionRef<void()> throwIfCancelled) {
  return Parser(text, format, numbers).parse(throwIfCancelled);
}

}  // namespace exemplars
