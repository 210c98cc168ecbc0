#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>

namespace exemplars {

// The codes that native code raises: a subset of ErrorCode in lib/errors.ts.
inline constexpr std::string_view kErrorCodes[] = {
    "ERR_BAD_MESSAGE",   "ERR_CANCELLED",     "ERR_CLOSED",        "ERR_DISCONNECTED",
    "ERR_FILE_ACCESS",   "ERR_FILE_CHANGED",  "ERR_FILE_FORMAT",   "ERR_INPUT_CHANGED",
    "ERR_INTERNAL",      "ERR_INVALID_INPUT", "ERR_INVALID_MODEL", "ERR_NEEDS_MEMORY",
    "ERR_NOT_DISTANCES", "ERR_NOT_FINITE",    "ERR_OUT_OF_MEMORY", "ERR_OUT_OF_RANGE",
    "ERR_SHAPE",         "ERR_ZERO_VECTOR"};

// A literal that is not in kErrorCodes does not compile.
struct ErrorCode {
  consteval ErrorCode(const char* literal) : name(literal) {
    if (std::ranges::count(kErrorCodes, literal) == 0) throw "unknown error code";
  }
  const char* name;
};

// Reaches the caller as an ExemplarsError. The message names the argument, the location, the actual
// value and the expected one.
struct Error : std::runtime_error {
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code(code) {}
  ErrorCode code;
};

// For a value that is outside its valid range.
inline ErrorCode getRangeErrorCode(double value) {
  return std::isfinite(value) ? ErrorCode("ERR_OUT_OF_RANGE") : ErrorCode("ERR_NOT_FINITE");
}

// For a later read that contradicts an earlier one.
inline Error createInputChangedError() {
  return {"ERR_INPUT_CHANGED", "the input changed while the call was reading it"};
}

// Thrown by Context::throwIfCancelled() to unwind a job whose caller has cancelled it.
struct Cancelled {};

// A number for a message, formatted as in JavaScript.
inline std::string formatNumber(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  char text[32];
  std::snprintf(text, sizeof text, "%.15g", value);
  return text;
}

}  // namespace exemplars
