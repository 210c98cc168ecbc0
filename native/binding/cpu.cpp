// A separate addon for what must precede the loading of the main one: loading a variant that the
// CPU does not support can execute an illegal instruction, and loading libgomp has side effects.
#include "binding/cpu.h"

#include <node_api.h>

#include "runtime/affinity.h"

#if defined(__linux__)
// (callback). Returns its result or leaves its exception pending, with the affinity as it was.
static napi_value preserveAffinity(napi_env env, napi_callback_info info) {
  std::size_t argumentCount = 1;
  napi_value callback, receiver, result = nullptr;
  napi_get_cb_info(env, info, &argumentCount, &callback, &receiver, nullptr);
  const exemplars::Affinity affinity;
  napi_call_function(env, receiver, callback, 0, nullptr, &result);
  affinity.applyToCurrentThread();
  return result;
}
#endif

NAPI_MODULE_INIT() {
  napi_value variant;
  if (napi_create_string_utf8(env, exemplars::findBestVariant(), NAPI_AUTO_LENGTH, &variant) ==
      napi_ok) {
    napi_set_named_property(env, exports, "bestVariant", variant);
  }
#if defined(__linux__)
  const napi_property_descriptor method{
      "preserveAffinity", nullptr, preserveAffinity, nullptr, nullptr, nullptr,
      napi_default,       nullptr};
  napi_define_properties(env, exports, 1, &method);
#endif
  return exports;
}
