#include "binding/message_channel.h"

namespace exemplars {
namespace {

struct ToJavaScript {
  Napi::Env env;

  Napi::Value operator()(bool value) const { return Napi::Boolean::New(env, value); }
  Napi::Value operator()(double value) const { return Napi::Number::New(env, value); }
  Napi::Value operator()(const std::string& value) const { return Napi::String::New(env, value); }

  // A copy, because Electron forbids buffers over foreign memory.
  template <class T>
  Napi::Value operator()(const std::vector<T>& values) const {
    auto array = Napi::TypedArrayOf<T>::New(env, values.size());
    std::copy(values.begin(), values.end(), array.Data());
    return array;
  }

  Napi::Value operator()(const Handle& handle) const {
    Napi::MemoryManagement::AdjustExternalMemory(env, handle.bytes);
    const auto external =
        Napi::External<Handle>::New(env, new Handle(handle), [](Napi::Env env, Handle* copy) {
          std::int64_t totalBytes;
          napi_adjust_external_memory(env, -copy->bytes, &totalBytes);
          delete copy;
        });
    external.TypeTag(&handle.tag);
    return external;
  }
};

}  // namespace

Napi::Value callWithRecord(Napi::Function function, std::vector<napi_value> arguments,
                           const Record& record) {
  const Napi::Env env = function.Env();
  std::string keys;
  keys.reserve(16 * record.size());
  for (const auto& [key, value] : record) keys.append(key).push_back(',');
  arguments.reserve(arguments.size() + 1 + record.size());
  arguments.push_back(Napi::String::New(env, keys));
  for (const auto& [key, value] : record)
    arguments.push_back(std::visit(ToJavaScript{env}, value.variant()));
  return function.Call(arguments);
}

MessageChannel::MessageChannel(Napi::Function listener)
    : function_(decltype(function_)::New(listener.Env(), listener, "exemplars", 0, 1)) {
  setReferenced(listener.Env(), false);
}

void MessageChannel::setReferenced(Napi::Env env, bool isReferenced) {
  isReferenced ? function_.Ref(env) : function_.Unref(env);
}

void MessageChannel::post(Message message) {
  auto owned = std::make_unique<Message>(std::move(message));
  if (function_.NonBlockingCall(owned.get()) == napi_ok) owned.release();
}

void MessageChannel::dispatch(Napi::Env env, Napi::Function listener, std::nullptr_t*,
                              Message* message) {
  const std::unique_ptr<Message> owned(message);
  if (env == nullptr) return;  // The worker is shutting down.
  callWithRecord(listener,
                 {Napi::Number::New(env, message->jobId), Napi::String::New(env, message->kind)},
                 message->record);
}

}  // namespace exemplars
