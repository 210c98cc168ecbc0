// Reads the request object of a call. TypeScript has validated it; these checks only prevent a bug
// there from crashing the process.
#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "binding/record.h"
#include "core/dataset.h"
#include "core/fields.h"

namespace exemplars {

class Arguments {
 public:
  // References that keep borrowed arrays alive until the job has finished.
  using Pins = std::vector<std::shared_ptr<const void>>;

  // Shared by a request and its nested objects.
  struct State {
    Pins pins;
    std::map<std::string, bool> readPaths;  // Only in strict mode. True for a nested object.
  };

  Arguments(napi_env env, napi_value object, State& state, std::string prefix = {})
      : env_(env), object_(object), state_(state), prefix_(std::move(prefix)) {}

  // In strict mode (EXEMPLARS_STRICT_REQUESTS, which tests set), throws if a key of this object or
  // of a nested one has a value that was not read.
  void assertAllKeysRead() const;

  bool has(const char* name) const;         // Does not count as a read.
  bool getBoolean(const char* name) const;  // False if absent.
  double getNumber(const char* name) const;
  Index getInteger(const char* name) const;
  std::string getString(const char* name) const;
  Arguments getObject(const char* name) const;

  // Maps the string under `name` to an enum value.
  template <class Enum, class Choices = std::initializer_list<std::pair<std::string_view, Enum>>>
  Enum getEnum(const char* name, const Choices& choices) const {
    const std::string key = getString(name);
    for (const auto& [choiceName, value] : choices) {
      if (choiceName == key) return value;
    }
    throwInvalid(name, "unknown value " + key);
  }
  DType getDType() const { return getEnum<DType>("dtype", kDTypeNames); }

  // A tuning struct's defaults, with the fields that a test overrides under `tuning`.
  template <class Tuning>
  Tuning getTuning() const {
    Tuning result;
    if (!has("tuning")) return result;
    const Arguments overrides = getObject("tuning");
    forEachField(result, [&]<class T>(std::string_view name, T& field) {
      const std::string key(name);
      if (overrides.has(key.c_str())) field = static_cast<T>(overrides.getNumber(key.c_str()));
    });
    return result;
  }

  // A view of a typed array, valid until the job finishes; empty if absent. Its length must be
  // `size` unless that is negative. T is float, double, int32_t or uint8_t.
  template <class T>
  std::span<const T> getArray(const char* name, Index size = -1) const {
    return borrowArray<const T>(getValue(name), name, size);
  }
  // The same, for an array that TypeScript allocated and no caller can reach.
  template <class T>
  std::span<T> getOutputArray(const char* name, Index size = -1) const {
    return borrowArray<T>(getValue(name), name, size);
  }

  // A copy of a Float64Array of indices, each checked to be below `limit`; empty if absent.
  std::vector<Index> getIndices(const char* name, Index limit) const;

  // Read PackedPoints and NativeDataset of lib/schema/requests.ts.
  Points getPoints(const char* name) const;
  std::shared_ptr<const Dataset> getDataset(const char* name) const;

  // The object behind a Handle of an earlier result. Throws unless it is a T.
  template <class T>
  std::shared_ptr<const T> getHandle(const char* name) const {
    return std::static_pointer_cast<const T>(unwrapHandle(name, Handle::getTag<T>()));
  }

 private:
  napi_value getValue(const char* name) const;
  void markRead(const char* name, bool isObject = false) const;
  template <class T>
  std::span<T> borrowArray(napi_value value, const char* name, Index size) const;
  Points readPackedPoints(napi_value data) const;
  std::shared_ptr<const void> unwrapHandle(const char* name, napi_type_tag tag) const;
  [[noreturn]] void throwInvalid(const char* name, const std::string& problem) const;

  napi_env env_;
  napi_value object_;
  State& state_;
  std::string prefix_;  // The path of this object, such as "points.". Only in strict mode.
};

// Reads a FileDataset or RemoteDataset of lib/schema/requests.ts.
std::shared_ptr<const Dataset> readStoredDataset(const Arguments& points);

}  // namespace exemplars
