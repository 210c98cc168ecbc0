#pragma once

#include <atomic>

#include "core/context.h"

namespace exemplars {

// Repeats the last progress report at every cancellation check, so that a long step that reports
// nothing itself is not silent. The job limits the rate of reports.
class HeartbeatContext final : public Context {
 public:
  // `stage` is reported until the first call of reportProgress().
  HeartbeatContext(Context& parent, const char* stage) : parent_(parent), stage_(stage) {}

  void reportProgress(const char* stage, double fraction) override {
    stage_ = stage;
    fraction_ = fraction;
    repeatReport();
  }

  void throwIfCancelled() override {
    parent_.throwIfCancelled();
    repeatReport();
  }

  void parallelFor(Index tasks, FunctionRef<void(Index, int)> body) override {
    parent_.parallelFor(tasks, [&](Index task, int slot) {
      repeatReport();
      body(task, slot);
    });
  }

  int threads() const override { return parent_.threads(); }
  void reserveMemory(double bytes, const char* purpose) override {
    parent_.reserveMemory(bytes, purpose);
  }
  Bytes callHost(Bytes request) override { return parent_.callHost(std::move(request)); }

 private:
  void repeatReport() { parent_.reportProgress(stage_, fraction_); }

  Context& parent_;
  std::atomic<const char*> stage_;
  std::atomic<double> fraction_ = 0;
};

}  // namespace exemplars
