// The services of the job that runs an algorithm: threads, cancellation, progress and memory.
#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

#include "core/function_ref.h"
#include "core/types.h"

namespace exemplars {

class Context {
 public:
  // The most threads that a loop can get. Size scratch space by it, never the split of the work:
  // results must not depend on it.
  virtual int threads() const = 0;

  // Calls body(task, slot) for each task, in rising order of start, on as many threads as are
  // free. Calls that overlap in time have different slots, all below threads(). Loops may nest.
  // If tasks throw, the exception of the lowest one is rethrown. A good task takes 10 µs to 2 ms.
  virtual void parallelFor(Index tasks, FunctionRef<void(Index task, int slot)> body) = 0;

  // Throws Cancelled if the job was cancelled, and may run much smaller jobs before it returns, so
  // hold no lock. Costs about 2 ns. parallelFor calls it before each task.
  virtual void throwIfCancelled() = 0;

  // `stage` is a string literal, and `fraction` estimates how much of the whole call is done.
  virtual void reportProgress(const char* stage, double fraction) = 0;

  // Throws ERR_OUT_OF_MEMORY, naming `purpose`, unless that many bytes fit in the memory that was
  // free when the call was made. Purposes add up; for one purpose, give its total.
  virtual void reserveMemory(double bytes, const char* purpose) = 0;

  // Blocks until TypeScript responds. Only for a job on its own thread; one call at a time.
  virtual Bytes callHost(Bytes request) = 0;

  // Calls body(first, count) for consecutive ranges of `step` that cover [0, size).
  template <class Body>
  void parallelForRanges(Index size, Index step, const Body& body) {
    parallelFor(ceilDiv(size, step),
                [&](Index task, int) { body(task * step, std::min(step, size - task * step)); });
  }

  // Computes part(task, slot) for one task or more, and joins the parts by a.merge(b) in the order
  // of their tasks, so that rounding is the same on any number of threads.
  template <class Part>
  auto parallelReduce(Index tasks, const Part& part) {
    using Result = decltype(part(Index{0}, 0));
    std::optional<Result> total;
    std::map<Index, Result> pendingResults;
    Index merged = 0;
    std::mutex mutex;
    parallelFor(tasks, [&](Index task, int slot) {
      Result result = part(task, slot);
      const std::lock_guard lock(mutex);
      if (task != merged) {
        pendingResults.emplace(task, std::move(result));
        return;
      }
      if (total) {
        total->merge(result);
      } else {
        total.emplace(std::move(result));
      }
      while (auto next = pendingResults.extract(++merged)) total->merge(next.mapped());
    });
    return std::move(*total);
  }

 protected:
  ~Context() = default;
};

// The simplest part for parallelReduce().
struct Sum {
  double value = 0;
  void merge(const Sum& other) { value += other.value; }
};

}  // namespace exemplars
