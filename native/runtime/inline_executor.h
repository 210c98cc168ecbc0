// Runs a very short task on the calling thread, because a round trip to another thread takes 10 to
// 50 µs. A task that exceeds the timeout is abandoned, and the caller queues it.
#pragma once

#include <chrono>

#include "core/context.h"
#include "core/error.h"

namespace exemplars {

class InlineExecutor final : public Context {
 public:
  // Only tasks with a lower estimate run inline.
  static constexpr double kMaxEstimatedSeconds = 6e-5;

  // Returns nullopt if `work` times out or throws, so `work` must be restartable.
  template <class Work>
  static auto tryRun(const Work& work) -> std::optional<std::invoke_result_t<Work, Context&>> {
    try {
      InlineExecutor context;
      return work(context);
    } catch (...) {
      return {};
    }
  }

  int threads() const override { return 1; }

  void parallelFor(Index tasks, FunctionRef<void(Index, int)> body) override {
    for (Index task = 0; task < tasks; ++task) {
      throwIfCancelled();
      body(task, 0);
    }
  }

  void throwIfCancelled() override {
    if (++checkCount_ % kChecksPerClockRead == 0 && Clock::now() > deadline_) throw Cancelled{};
  }

  void reportProgress(const char*, double) override {}

  void reserveMemory(double bytes, const char*) override {
    if (bytes > kMaxBytes) throw Cancelled{};
  }

  Bytes callHost(Bytes) override { throw Cancelled{}; }

 private:
  using Clock = std::chrono::steady_clock;

  // The longest that an underestimated task blocks the event loop.
  static constexpr std::chrono::microseconds kTimeout{300};
  // Reading the clock can cost as much as the work between two cancellation checks.
  static constexpr unsigned kChecksPerClockRead = 16;
  static constexpr double kMaxBytes = 4e6;

  const Clock::time_point deadline_ = Clock::now() + kTimeout;
  unsigned checkCount_ = 0;
};

}  // namespace exemplars
