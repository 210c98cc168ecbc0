#include "runtime/job.h"

#include "core/error.h"
#include "runtime/scheduler.h"

namespace exemplars {

Job::Job(Scheduler& scheduler, double estimatedSeconds, int threads)
    : scheduler_(scheduler),
      estimatedSeconds_(estimatedSeconds),
      threads_(std::clamp(threads, 1, scheduler.threadCount())) {}

void Job::parallelFor(Index tasks, FunctionRef<void(Index, int)> body) {
  if (tasks > 1 && threads_ > 1) return scheduler_.runParallelLoop(*this, tasks, body);
  for (Index task = 0; task < tasks; ++task) {
    throwIfCancelled();
    body(task, 0);
  }
}

void Job::throwIfCancelled() {
  if (isCancelled()) throw Cancelled{};
  if (scheduler_.hasBacklog()) scheduler_.runNestedJobs(*this);
}

}  // namespace exemplars
