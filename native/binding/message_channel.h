// Sends messages from any thread to one JavaScript function, on its own event loop.
#pragma once

#include <napi.h>

#include "binding/record.h"

namespace exemplars {

struct Message {
  // The values of `MessageKind` in lib/native/binding.ts.
  static constexpr const char *kResult = "result", *kError = "error", *kProgress = "progress",
                              *kRequest = "request";

  double jobId;
  const char* kind;
  Record record;
};

// Calls `function` with `arguments`, the record's keys joined by commas, and its values. JavaScript
// builds an object from these several times faster than Node-API does.
Napi::Value callWithRecord(Napi::Function function, std::vector<napi_value> arguments,
                           const Record& record);

class MessageChannel {
 public:
  // `listener` is called with (jobId, kind, keys, ...values).
  explicit MessageChannel(Napi::Function listener);

  // Whether the channel keeps the event loop alive.
  void setReferenced(Napi::Env env, bool isReferenced);

  void post(Message message);

 private:
  static void dispatch(Napi::Env env, Napi::Function listener, std::nullptr_t*, Message* message);

  Napi::TypedThreadSafeFunction<std::nullptr_t, Message, dispatch> function_;
};

}  // namespace exemplars
