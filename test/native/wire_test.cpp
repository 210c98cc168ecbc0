#include "distributed/wire.h"

#include "unit_test.h"

namespace exemplars {
namespace {

struct Inner {
  Vector<double> centre;
  EXEMPLARS_FIELDS(centre)
};

struct Outer {
  bool isSet = false;
  Inner inner;
  std::optional<Index> limit;
  std::vector<Index> rows;
  EXEMPLARS_FIELDS(isSet, inner, limit, rows)
};

struct MissingLastField {
  bool first, second;
  EXEMPLARS_FIELDS(first)
};

struct MissingMiddleField {
  Index first;
  Inner second;
  Index third;
  EXEMPLARS_FIELDS(first, third)
};

struct MissingFieldOfClass {
  MissingFieldOfClass() : first(0), second(false) {}
  Index first;
  bool second;
  EXEMPLARS_FIELDS(first)
};

static_assert(HasCompleteFieldList<Outer>);
static_assert(!HasCompleteFieldList<MissingLastField>);
static_assert(!HasCompleteFieldList<MissingMiddleField>);
static_assert(!HasCompleteFieldList<MissingFieldOfClass>);

const Outer kValue{true, {Vector<double>::LinSpaced(31, 0, 30)}, 7, {4, 2}};

std::string getReadError(std::span<const std::uint8_t> bytes, MessageType type, Outer target) {
  try {
    Reader(bytes, type).readToEnd(target);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(serializationRoundTripsEveryField) {
  const Bytes bytes = Writer::serialize(kValue);
  Outer copy;
  Reader(bytes, MessageType::kTask).readToEnd(copy);
  EXPECT(copy.isSet && copy.limit == 7 && copy.rows == kValue.rows);
  EXPECT(copy.inner.centre == kValue.inner.centre);
}

TEST(deserializationErrorsNameTheField) {
  const Bytes bytes = Writer::serialize(kValue);
  Outer prototype;
  prototype.inner.centre.setZero(32);
  EXPECT(getReadError(bytes, MessageType::kResult, prototype) ==
         "worker result: `centre` has 31 values; expected 32");
  EXPECT(getReadError(std::span(bytes).first(bytes.size() - 1), MessageType::kTask, {}) ==
         "worker task: `rows` is truncated");
  EXPECT(getReadError(Writer::serialize(kValue, Index{0}), MessageType::kTask, {}) ==
         "worker task: the message has 8 trailing bytes");
}

}  // namespace
}  // namespace exemplars
