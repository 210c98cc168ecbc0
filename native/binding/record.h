// A job's result, which becomes a plain JavaScript object.
#pragma once

#include <js_native_api_types.h>

#include <memory>
#include <string>
#include <utility>
#include <variant>

#include "core/diagnostics.h"

namespace exemplars {

// A native object that JavaScript holds and passes back, such as a graph.
struct Handle {
  template <class T>
  Handle(std::shared_ptr<T> object, std::int64_t bytes = 0)
      : object(std::move(object)), bytes(bytes), tag(getTag<std::remove_const_t<T>>()) {}

  // The address of a static variable is unique to T and to this copy of the addon.
  template <class T>
  static napi_type_tag getTag() {
    static char identity;
    return {reinterpret_cast<std::uintptr_t>(&identity), 0x6578656d706c6172};
  }

  std::shared_ptr<const void> object;
  std::int64_t bytes;  // Reported to the garbage collector as external memory.
  napi_type_tag tag;
};

// Vectors become typed arrays; Index becomes float64. They are copied on the event loop, so for a
// large result let TypeScript allocate the array, and fill it through Arguments::getOutputArray.
class Value {
 public:
  using Variant = std::variant<bool, double, std::string, std::vector<double>,
                               std::vector<std::int32_t>, Bytes, Handle>;

  template <class T>
  Value(T value) : variant_(convert(std::move(value))) {}

  const Variant& variant() const { return variant_; }

 private:
  template <class T>
  static Variant convert(T value) {
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      return static_cast<double>(value);
    } else if constexpr (std::is_constructible_v<Variant, T>) {
      return value;
    } else {
      return std::vector<double>(value.data(), value.data() + value.size());
    }
  }

  Variant variant_;
};

using Record = std::vector<std::pair<const char*, Value>>;

inline Record withDiagnostics(Record record, const Diagnostics& diagnostics) {
  const auto getReasonName = [&]() -> std::string {
    switch (diagnostics.terminationReason) {
      case TerminationReason::kExact:
        return "exact";
      case TerminationReason::kConverged:
        return "converged";
      case TerminationReason::kMaxIterations:
        return "maxIterations";
      case TerminationReason::kTimeLimit:
        return "timeLimit";
      case TerminationReason::kCompleted:
        break;
    }
    return "completed";
  };
  record.insert(record.end(), {{"algorithm", std::string(diagnostics.algorithm)},
                               {"iterations", diagnostics.iterations},
                               {"terminationReason", getReasonName()}});
  return record;
}

}  // namespace exemplars
