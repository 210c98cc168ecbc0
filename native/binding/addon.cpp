// The addon's entry point. connect() returns the NativeBinding of lib/native/binding.ts.
#include <napi.h>

#include <unordered_map>

#include "binding/call.h"
#include "core/error.h"
#include "core/huge_pages.h"
#include "metrics/metric.h"
#include "runtime/inline_executor.h"
#include "runtime/scheduler.h"

namespace exemplars {
namespace {

// As in lib/native/binding.ts.
enum class ExecutionMode { kInline, kQueued, kDedicatedThread };

// Shared by all worker threads. The first to connect sets the size of the pool.
Scheduler& getSharedScheduler(int threadCount) {
  static Scheduler* const scheduler = new Scheduler(threadCount);
  return *scheduler;
}

// The calls of one event loop. Only that loop's thread accesses it.
class Connection {
 public:
  Connection(int threadCount, Napi::Function listener, Napi::Function createRecord)
      : scheduler_(getSharedScheduler(threadCount)),
        channel_(listener),
        createRecord_(Napi::Persistent(createRecord)) {}

  // Runs as its worker shuts down, while the caller's arrays still exist.
  ~Connection() {
    std::erase_if(calls_, [&](const auto& entry) { return cancelAndDequeue(*entry.second); });
    for (const auto& [id, call] : calls_) call->waitUntilFinished();
  }

  // (id, name, request, threads, getFreeMemory, reportsProgress, mode). Returns the result of a
  // task that ran inline. Any other task sends messages.
  Napi::Value start(const Napi::CallbackInfo& info) {
    const std::string name = info[1].As<Napi::String>();
    const auto entry = Export::getRegistry().find(name);
    if (entry == Export::getRegistry().end())
      throw Error("ERR_INTERNAL", "unknown native call " + name);
    Arguments::State state;
    const Arguments request(info.Env(), info[2], state);
    Task task = entry->second(request);
    request.assertAllKeysRead();
    const auto mode = static_cast<ExecutionMode>(info[6].As<Napi::Number>().Int32Value());
    if (mode == ExecutionMode::kInline &&
        task.estimatedSeconds < InlineExecutor::kMaxEstimatedSeconds) {
      if (const auto record = InlineExecutor::tryRun(task.work))
        return record->empty() ? Napi::Object::New(info.Env())
                               : callWithRecord(createRecord_.Value(), {}, *record);
    }
    const auto memoryBytes = info[4].As<Napi::Function>().Call({}).As<Napi::Number>();
    const Call::Settings settings{getId(info), info[3].As<Napi::Number>(), memoryBytes,
                                  info[5].ToBoolean()};
    auto call = std::make_shared<Call>(scheduler_, channel_, settings, std::move(task),
                                       std::move(state.pins));
    calls_.emplace(settings.id, call);
    try {
      mode == ExecutionMode::kDedicatedThread ? Scheduler::runOnDedicatedThread(call)
                                              : scheduler_.submit(call);
    } catch (...) {
      calls_.erase(settings.id);
      throw;
    }
    if (calls_.size() == 1) channel_.setReferenced(info.Env(), true);
    return info.Env().Undefined();
  }

  // (id). A call that never started executes here, only to send its final message.
  void cancel(const Napi::CallbackInfo& info) {
    Call& call = *calls_.at(getId(info));
    if (cancelAndDequeue(call)) call.execute();
  }

  // (id, bytes)
  void respond(const Napi::CallbackInfo& info) {
    const auto bytes = info[1].As<Napi::Uint8Array>();
    calls_.at(getId(info))->respond(Bytes(bytes.Data(), bytes.Data() + bytes.ElementLength()));
  }

  // (id), after its final message.
  void release(const Napi::CallbackInfo& info) {
    calls_.at(getId(info))->waitUntilFinished();
    calls_.erase(getId(info));
    if (calls_.empty()) channel_.setReferenced(info.Env(), false);
  }

 private:
  static double getId(const Napi::CallbackInfo& info) { return info[0].As<Napi::Number>(); }

  // Returns true if the call was still queued, in which case it never starts.
  bool cancelAndDequeue(Call& call) {
    call.interrupt();
    return scheduler_.tryDequeue(call);
  }

  Scheduler& scheduler_;
  MessageChannel channel_;
  Napi::FunctionReference createRecord_;
  std::unordered_map<double, std::shared_ptr<Call>> calls_;
};

template <class Result>
Napi::Function bindMethod(Napi::Env env, Connection* connection,
                          Result (Connection::*member)(const Napi::CallbackInfo&)) {
  return Napi::Function::New(env, [=](const Napi::CallbackInfo& info) {
    try {
      return (connection->*member)(info);
    } catch (const Error& error) {
      Napi::Error jsError = Napi::Error::New(info.Env(), error.what());
      jsError.Set("code", error.code.name);
      throw jsError;
    }
  });
}

// (threadCount, listener, createRecord)
Napi::Value connect(const Napi::CallbackInfo& info) {
  Napi::Env env = info.Env();
  Connection* connection = new Connection(info[0].As<Napi::Number>(), info[1].As<Napi::Function>(),
                                          info[2].As<Napi::Function>());
  // Cleanup hooks run in reverse order, so this one runs while the channel is still open.
  napi_add_env_cleanup_hook(
      env, [](void* connection) { delete static_cast<Connection*>(connection); }, connection);
  Napi::Object methods = Napi::Object::New(env);
  methods.Set("start", bindMethod(env, connection, &Connection::start));
  methods.Set("cancel", bindMethod(env, connection, &Connection::cancel));
  methods.Set("respond", bindMethod(env, connection, &Connection::respond));
  methods.Set("release", bindMethod(env, connection, &Connection::release));
  return methods;
}

// (buffer)
void requestHugePages(const Napi::CallbackInfo& info) {
  auto buffer = info[0].As<Napi::ArrayBuffer>();
  adviseHugePages(buffer.Data(), buffer.ByteLength());
}

const char* getMappingName(PointMapping mapping) {
  switch (mapping) {
    case PointMapping::kScale:
      return "scale";
    case PointMapping::kNormalize:
      return "normalize";
    case PointMapping::kSphere:
      return "sphere";
    case PointMapping::kIdentity:
      break;
  }
  return "identity";
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  exports.Set("connect", Napi::Function::New(env, connect));
  exports.Set("requestHugePages", Napi::Function::New(env, requestHugePages));
  Napi::Object metrics = Napi::Object::New(env);
  for (const auto& [name, traits] : kMetricEntries) {
    Napi::Object entry = Napi::Object::New(env);
    entry.Set("hasTriangleInequality", traits.hasTriangleInequality);
    entry.Set("supportsStreaming", traits.supportsStreaming);
    entry.Set("mapping", getMappingName(traits.mapping));
    metrics.Set(std::string(name), entry);
  }
  exports.Set("metrics", metrics);
  return exports;
}

// Measures the overhead of a call, in benchmarks.
const Export emptyExport("empty", [](const Arguments&) {
  return Task{0, [](Context&) { return Record{}; }};
});

}  // namespace

NODE_API_MODULE(exemplars, initialize)

}  // namespace exemplars
