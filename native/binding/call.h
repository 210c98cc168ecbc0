// A job that JavaScript started: it sends its progress, host requests and result as messages.
#pragma once

#include <condition_variable>
#include <optional>

#include "binding/message_channel.h"
#include "binding/task.h"
#include "runtime/job.h"
#include "runtime/memory_reservation.h"

namespace exemplars {

class Call final : public Job {
 public:
  struct Settings {
    double id;
    int threads;
    double memoryBytes;  // Free memory at the start of the call.
    bool reportsProgress;
  };

  Call(Scheduler& scheduler, MessageChannel& channel, Settings settings, Task task,
       Arguments::Pins pins);

  void reportProgress(const char* stage, double fraction) override;
  void reserveMemory(double bytes, const char* purpose) override {
    reservation_.growTo(bytes, purpose);
  }
  Bytes callHost(Bytes request) override;

  void respond(Bytes response);

  // Cancels the job, and wakes it if it is blocked in callHost().
  void interrupt();

  // Blocks until the job no longer uses the channel and the caller's arrays.
  void waitUntilFinished();

  void execute() noexcept override;

 private:
  Message runTask();

  MessageChannel& channel_;
  const Settings settings_;
  Task task_;
  Arguments::Pins pins_;
  MemoryReservation reservation_;
  std::atomic<Clock::time_point> nextReportTime_{};

  std::mutex mutex_;
  std::condition_variable stateChanged_;
  std::optional<Bytes> response_;
  bool isFinished_ = false;
};

}  // namespace exemplars
