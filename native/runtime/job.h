// The scheduler's unit of work.
#pragma once

#include <atomic>
#include <chrono>

#include "core/context.h"

namespace exemplars {

class Scheduler;

class Job : public Context {
 public:
  using Clock = std::chrono::steady_clock;

  // `estimatedSeconds` is its approximate run time on one thread, which orders the queue.
  Job(Scheduler& scheduler, double estimatedSeconds, int threads);
  virtual ~Job() = default;

  int threads() const final { return threads_; }
  void parallelFor(Index tasks, FunctionRef<void(Index, int)> body) final;
  void throwIfCancelled() final;

  // Makes every later throwIfCancelled() throw. Callable from any thread.
  void cancel() { isCancelled_.store(true); }
  bool isCancelled() const { return isCancelled_.load(std::memory_order_relaxed); }

 protected:
  // Does the work and delivers its result or error. The scheduler calls it once.
  virtual void execute() noexcept = 0;

 private:
  friend class Scheduler;

  Scheduler& scheduler_;
  const double estimatedSeconds_;
  const int threads_;
  std::atomic<bool> isCancelled_ = false;

  // Guarded by the scheduler's mutex.
  Clock::time_point deadline_, startTime_, nextNestingTime_;
  int helperCount_ = 0;
};

}  // namespace exemplars
