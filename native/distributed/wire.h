// Serializes passes and results, field by field as EXEMPLARS_FIELDS lists them. Both ends run the
// same build, so the bytes carry no names or types. The reader validates every length.
#pragma once

#include <cstring>
#include <optional>
#include <span>

#include "core/error.h"
#include "core/fields.h"
#include "core/types.h"

namespace exemplars {

template <class T>
concept Plain = (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, bool>;
template <class T>
concept Dense = std::is_base_of_v<Eigen::PlainObjectBase<T>, T>;

// Whether a list of T, in a result, has the same length for every block.
template <class T>
inline constexpr bool kHasFixedCount = false;
template <class T>
inline constexpr bool kHasFixedCount<std::vector<T>> = true;

// Whether EXEMPLARS_FIELDS lists all fields of T. An aggregate must accept the listed fields, in
// order, and no further initializer. Any other class must be no larger than they are.
template <class T, class... Fields>
constexpr bool listsAllFields(std::tuple<Fields&...>*) {
  if constexpr (std::is_aggregate_v<T>) {
    return requires { T{std::declval<Fields>()...}; } &&
           !requires { T{std::declval<Fields>()..., {}}; };
  } else {
    return sizeof(T) < (sizeof(Fields) + ... + alignof(T));
  }
}
template <class T>
concept HasCompleteFieldList =
    listsAllFields<T>(static_cast<decltype(std::declval<T&>().getFields())*>(nullptr));

enum class MessageType { kTask, kResult };

[[noreturn]] inline void throwBadMessage(MessageType type, std::string_view field,
                                         const std::string& problem) {
  const std::string prefix = type == MessageType::kTask ? "worker task: " : "worker result: ";
  const std::string subject = field.empty() ? "the message " : "`" + std::string(field) + "` ";
  throw Error("ERR_BAD_MESSAGE", prefix + subject + problem);
}

struct ArrayShape {
  Index rows, columns = 1;

  std::string format() const {
    return formatNumber(rows) + (columns == 1 ? "" : " × " + formatNumber(columns));
  }
};

inline void assertShape(MessageType type, std::string_view field, ArrayShape actual,
                        ArrayShape expected) {
  if (actual.rows == expected.rows && actual.columns == expected.columns) return;
  throwBadMessage(type, field, "has " + actual.format() + " values; expected " + expected.format());
}

class Writer {
 public:
  template <class... Values>
  static Bytes serialize(const Values&... values) {
    Writer writer;
    (writer.write(values), ...);
    return std::move(writer.bytes_);
  }

 private:
  template <class T>
  void write(const T& value) {
    if constexpr (Plain<T>) {
      writeBytes(&value, sizeof value);
    } else if constexpr (Dense<T>) {
      write(value.rows());
      write(value.cols());
      writeBytes(value.data(), value.size() * sizeof(typename T::Scalar));
    } else {
      static_assert(HasCompleteFieldList<T>, "EXEMPLARS_FIELDS must list every field, in order");
      forEachField(value, [&](std::string_view, const auto& field) { this->write(field); });
    }
  }

  void write(bool value) { write<std::uint8_t>(value); }

  template <class T>
  void write(const std::vector<T>& items) {
    write<Index>(items.size());
    for (const T& item : items) write(item);
  }

  template <class T>
  void write(const std::optional<T>& item) {
    write(item.has_value());
    if (item) write(*item);
  }

  void writeBytes(const void* data, std::size_t size) {
    const auto* first = static_cast<const std::uint8_t*>(data);
    bytes_.insert(bytes_.end(), first, first + size);
  }

  Bytes bytes_;
};

// In a result, each array must have the shape of the array that it overwrites.
class Reader {
 public:
  Reader(std::span<const std::uint8_t> bytes, MessageType type) : remaining_(bytes), type_(type) {}

  // Reads a value that extends to the end of the message.
  template <class T>
  void readToEnd(T& value) {
    read(value);
    if (!remaining_.empty()) fail("has " + formatNumber(remaining_.size()) + " trailing bytes");
  }

  template <class T>
  T readValue() {
    T value{};
    read(value);
    return value;
  }

 private:
  static constexpr Index kMaxDimension = std::numeric_limits<std::int32_t>::max();

  template <class T>
  void read(T& value) {
    if constexpr (Plain<T>) {
      readBytes(&value, sizeof value);
    } else if constexpr (Dense<T>) {
      readDense(value);
    } else {
      const std::string_view parent = field_;
      forEachField(value, [&](std::string_view name, auto& field) {
        field_ = name;
        this->read(field);
      });
      field_ = parent;
    }
  }

  void read(bool& value) { value = readValue<std::uint8_t>(); }

  // Grows one item at a time, so that a corrupt count allocates nothing.
  template <class T>
  void read(std::vector<T>& items) {
    const Index count = readValue<Index>();
    if (count < 0) fail("has a negative length");
    if (type_ == MessageType::kResult && kHasFixedCount<T>) {
      assertShape(type_, field_, {count}, {std::ssize(items)});
    }
    items.clear();
    while (std::ssize(items) < count) read(items.emplace_back());
  }

  template <class T>
  void read(std::optional<T>& item) {
    readValue<bool>() ? read(item.emplace()) : item.reset();
  }

  template <class T>
  void readDense(T& array) {
    constexpr Index kItemBytes = sizeof(typename T::Scalar);
    const Index rows = readValue<Index>(), columns = readValue<Index>();
    if (std::min(rows, columns) < 0 || std::max(rows, columns) > kMaxDimension ||
        (T::ColsAtCompileTime != Eigen::Dynamic && columns != T::ColsAtCompileTime)) {
      fail("has the invalid shape " + ArrayShape{rows, columns}.format());
    }
    if (type_ == MessageType::kResult) {
      assertShape(type_, field_, {rows, columns}, {array.rows(), array.cols()});
    }
    if (rows * columns > std::ssize(remaining_) / kItemBytes) fail("is truncated");
    array.resize(rows, columns);
    readBytes(array.data(), array.size() * kItemBytes);
  }

  void readBytes(void* destination, std::size_t size) {
    if (size > remaining_.size()) fail("is truncated");
    if (size > 0) std::memcpy(destination, remaining_.data(), size);
    remaining_ = remaining_.subspan(size);
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throwBadMessage(type_, field_, problem);
  }

  std::span<const std::uint8_t> remaining_;
  MessageType type_;
  std::string_view field_;  // The innermost field that is being read.
};

}  // namespace exemplars
