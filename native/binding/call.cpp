#include "binding/call.h"

#include "core/error.h"

namespace exemplars {
namespace {

// Often enough for a progress bar, and too rare to load the event loop.
constexpr std::chrono::milliseconds kProgressInterval{25};

}  // namespace

Call::Call(Scheduler& scheduler, MessageChannel& channel, Settings settings, Task task,
           Arguments::Pins pins)
    : Job(scheduler, task.estimatedSeconds, settings.threads),
      channel_(channel),
      settings_(settings),
      task_(std::move(task)),
      pins_(std::move(pins)),
      reservation_(settings.memoryBytes) {}

void Call::reportProgress(const char* stage, double fraction) {
  if (!settings_.reportsProgress) return;
  const auto now = Clock::now();
  auto reportTime = nextReportTime_.load();
  if (now < reportTime ||
      !nextReportTime_.compare_exchange_strong(reportTime, now + kProgressInterval))
    return;
  channel_.post(
      {settings_.id, Message::kProgress, {{"stage", std::string(stage)}, {"fraction", fraction}}});
}

Bytes Call::callHost(Bytes request) {
  Record record;
  record.emplace_back("request", std::move(request));
  channel_.post({settings_.id, Message::kRequest, std::move(record)});
  std::unique_lock lock(mutex_);
  stateChanged_.wait(lock, [&] { return response_ || isCancelled(); });
  if (isCancelled()) throw Cancelled{};
  return *std::exchange(response_, std::nullopt);
}

void Call::respond(Bytes response) {
  const std::lock_guard lock(mutex_);
  response_ = std::move(response);
  stateChanged_.notify_all();
}

void Call::interrupt() {
  const std::lock_guard lock(mutex_);
  cancel();
  stateChanged_.notify_all();
}

void Call::waitUntilFinished() {
  std::unique_lock lock(mutex_);
  stateChanged_.wait(lock, [&] { return isFinished_; });
}

Message Call::runTask() {
  const auto createError = [&](std::string code, std::string message) {
    return Message{settings_.id, Message::kError, {{"code", code}, {"message", message}}};
  };
  try {
    throwIfCancelled();
    return {settings_.id, Message::kResult, task_.work(*this)};
  } catch (const Error& error) {
    return createError(error.code.name, error.what());
  } catch (const Cancelled&) {
    return createError("ERR_CANCELLED", "the call was cancelled");
  } catch (const std::bad_alloc&) {
    return createError("ERR_OUT_OF_MEMORY", "the call ran out of memory");
  } catch (const std::exception& error) {
    return createError("ERR_INTERNAL", error.what());
  }
}

void Call::execute() noexcept {
  Message message = runTask();
  task_.work = nullptr;
  pins_.clear();
  reservation_.release();
  channel_.post(std::move(message));
  const std::lock_guard lock(mutex_);
  isFinished_ = true;
  stateChanged_.notify_all();
}

}  // namespace exemplars
