#include "binding/arguments.h"

#include <napi.h>

#include <cstdlib>

#include "binding/pin.h"
#include "core/error.h"

namespace exemplars {
namespace {

const bool isStrict = std::getenv("EXEMPLARS_STRICT_REQUESTS") != nullptr;

template <class T>
constexpr napi_typedarray_type kArrayType = std::is_same_v<T, float>          ? napi_float32_array
                                            : std::is_same_v<T, double>       ? napi_float64_array
                                            : std::is_same_v<T, std::int32_t> ? napi_int32_array
                                                                              : napi_uint8_array;

}  // namespace

void Arguments::markRead(const char* name, bool isObject) const {
  if (isStrict) state_.readPaths[prefix_ + name] |= isObject;
}

void Arguments::assertAllKeysRead() const {
  if (!isStrict) return;
  for (const auto& property : Napi::Object(env_, object_)) {
    const std::string name = property.first.ToString();
    if (!has(name.c_str())) continue;
    const auto entry = state_.readPaths.find(prefix_ + name);
    if (entry == state_.readPaths.end()) {
      throw Error("ERR_INTERNAL", "request key `" + prefix_ + name + "` was not read");
    }
    if (entry->second) getObject(name.c_str()).assertAllKeysRead();
  }
}

napi_value Arguments::getValue(const char* name) const {
  markRead(name);
  return Napi::Object(env_, object_).Get(name);
}

bool Arguments::has(const char* name) const {
  return !Napi::Object(env_, object_).Get(name).IsUndefined();
}

bool Arguments::getBoolean(const char* name) const {
  return Napi::Value(env_, getValue(name)).ToBoolean();
}

double Arguments::getNumber(const char* name) const { return Napi::Number(env_, getValue(name)); }

Index Arguments::getInteger(const char* name) const {
  return Napi::Number(env_, getValue(name)).Int64Value();
}

std::string Arguments::getString(const char* name) const {
  return Napi::String(env_, getValue(name));
}

Arguments Arguments::getObject(const char* name) const {
  markRead(name, true);
  return {env_, getValue(name), state_, isStrict ? prefix_ + name + "." : std::string()};
}

void Arguments::throwInvalid(const char* name, const std::string& problem) const {
  throw Error("ERR_INVALID_INPUT", name + (": " + problem));
}

template <class T>
std::span<T> Arguments::borrowArray(napi_value value, const char* name, Index size) const {
  using Element = std::remove_const_t<T>;
  if (Napi::Value(env_, value).IsUndefined()) return {};
  napi_typedarray_type type;
  std::size_t length;
  void* data;
  napi_value buffer;
  if (napi_get_typedarray_info(env_, value, &type, &length, &data, &buffer, nullptr) != napi_ok ||
      type != kArrayType<Element>) {
    throwInvalid(name, "is not a typed array of the expected element type");
  }
  if (size >= 0 && static_cast<Index>(length) != size) {
    throwInvalid(name, "has " + formatNumber(length) + " values; expected " + formatNumber(size) +
                           " (was its buffer transferred?)");
  }
  const std::span<T> values(static_cast<T*>(data), length);
  if (auto pin = pinBuffer(buffer)) {
    state_.pins.push_back(std::move(pin));
  } else if (std::is_const_v<T> && Napi::Value(env_, buffer).IsArrayBuffer()) {
    // Only a copy survives a transfer. A SharedArrayBuffer cannot be transferred.
    const auto copy = std::make_shared<std::vector<Element>>(values.begin(), values.end());
    state_.pins.push_back(copy);
    return *copy;
  }
  return values;
}

#define EXEMPLARS_INSTANTIATE(T)                                                      \
  template std::span<T> Arguments::borrowArray(napi_value, const char*, Index) const; \
  template std::span<const T> Arguments::borrowArray(napi_value, const char*, Index) const
EXEMPLARS_INSTANTIATE(float);
EXEMPLARS_INSTANTIATE(double);
EXEMPLARS_INSTANTIATE(std::int32_t);
EXEMPLARS_INSTANTIATE(std::uint8_t);

std::vector<Index> Arguments::getIndices(const char* name, Index limit) const {
  const std::span<const double> values = getArray<double>(name);
  std::vector<Index> indices;
  indices.reserve(values.size());
  for (const double value : values) {
    if (!(value >= 0 && value < limit)) {
      throwInvalid(name, formatNumber(value) + " is not an index below " + formatNumber(limit));
    }
    indices.push_back(static_cast<Index>(value));
  }
  return indices;
}

Points Arguments::getPoints(const char* name) const {
  const Arguments packed = getObject(name);
  return packed.readPackedPoints(packed.getValue("data"));
}

Points Arguments::readPackedPoints(napi_value data) const {
  markRead("names");  // Column names are for TypeScript alone.
  Points points{.rows = getInteger("rows"), .columns = getInteger("columns")};
  if (points.rows < 0 || points.columns < 1) throwInvalid("points", "no columns");
  const Index size = points.rows * points.columns;
  if (!Napi::Value(env_, data).IsTypedArray()) {
    const Arguments encoded = getObject("data");
    points.dtype = encoded.getDType();
    points.data = encoded.getArray<std::uint8_t>("bytes", points.rows * points.rowBytes()).data();
  } else if (Napi::TypedArray(env_, data).TypedArrayType() == kArrayType<float>) {
    points.dtype = DType::kFloat32;
    points.data = borrowArray<const float>(data, "data", size).data();
  } else {
    points.data = borrowArray<const double>(data, "data", size).data();
  }
  points.weights = getArray<double>("weights", points.rows).data();
  return points;
}

std::shared_ptr<const Dataset> Arguments::getDataset(const char* name) const {
  const Arguments packed = getObject(name);
  const Napi::Value data(env_, packed.getValue("data"));
  if (data.IsUndefined()) return readStoredDataset(packed);
  const Points points = packed.readPackedPoints(data);
  if (points.rows == 0) throwInvalid(name, "no rows");
  return std::make_shared<MemoryDataset>(points);
}

std::shared_ptr<const void> Arguments::unwrapHandle(const char* name, napi_type_tag tag) const {
  const Napi::External<Handle> external(env_, getValue(name));
  if (!external.IsExternal() || !external.CheckTypeTag(&tag)) {
    throwInvalid(name, "is not a native handle of the expected type");
  }
  return external.Data()->object;
}

}  // namespace exemplars
