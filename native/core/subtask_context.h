#pragma once

#include "core/context.h"

namespace exemplars {

// The context of one step of a job: its progress from 0 to 1 is a subrange of the whole job's.
// Without a range it reports nothing.
class SubtaskContext final : public Context {
 public:
  explicit SubtaskContext(Context& parent, double start = 0, double length = 0)
      : parent_(parent), start_(start), length_(length) {}

  void moveTo(double start, double length) {
    start_ = start;
    length_ = length;
  }

  void reportProgress(const char* stage, double fraction) override {
    if (length_ > 0) parent_.reportProgress(stage, start_ + length_ * fraction);
  }

  int threads() const override { return parent_.threads(); }
  void parallelFor(Index tasks, FunctionRef<void(Index, int)> body) override {
    parent_.parallelFor(tasks, body);
  }
  void throwIfCancelled() override { parent_.throwIfCancelled(); }
  void reserveMemory(double bytes, const char* purpose) override {
    parent_.reserveMemory(bytes, purpose);
  }
  Bytes callHost(Bytes request) override { return parent_.callHost(std::move(request)); }

 private:
  Context& parent_;
  double start_, length_;
};

}  // namespace exemplars
