// Time limits. A search needs no clock of its own: its context throws at a cancellation check.
#pragma once

#include <chrono>

#include "core/context.h"

namespace exemplars {

// Seconds on a monotonic clock. A deadline is such a time, or kInfinity for none.
inline double getMonotonicSeconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Unwinds a search to the caller that set its deadline.
struct DeadlineExceeded {};

// Throws DeadlineExceeded wherever its parent could throw Cancelled, once the deadline has passed.
class DeadlineContext final : public Context {
 public:
  explicit DeadlineContext(Context& parent) : parent_(parent) {}

  // Not thread-safe.
  void setDeadline(double deadline) { deadline_ = deadline; }

  void throwIfCancelled() override {
    parent_.throwIfCancelled();
    throwIfExpired();
  }

  void parallelFor(Index tasks, FunctionRef<void(Index, int)> body) override {
    if (deadline_ == kInfinity) return parent_.parallelFor(tasks, body);
    parent_.parallelFor(tasks, [&](Index task, int slot) {
      throwIfExpired();
      body(task, slot);
    });
  }

  Bytes callHost(Bytes request) override {
    throwIfExpired();
    return parent_.callHost(std::move(request));
  }

  int threads() const override { return parent_.threads(); }
  void reportProgress(const char* stage, double fraction) override {
    parent_.reportProgress(stage, fraction);
  }
  void reserveMemory(double bytes, const char* purpose) override {
    parent_.reserveMemory(bytes, purpose);
  }

 private:
  void throwIfExpired() const {
    if (deadline_ < kInfinity && getMonotonicSeconds() >= deadline_) throw DeadlineExceeded{};
  }

  Context& parent_;
  double deadline_ = kInfinity;
};

}  // namespace exemplars
