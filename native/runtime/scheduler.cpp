#include "runtime/scheduler.h"

#ifdef _OPENMP
#include <omp.h>
#endif

#include <bitset>
#include <exception>
#include <span>

#include "runtime/affinity.h"
#include "runtime/thread.h"

namespace exemplars {
namespace {

using Clock = Job::Clock;
using Seconds = std::chrono::duration<double>;

// Spinning this long bridges the gap between a job's loops; waking from sleep takes about as long.
constexpr Seconds kSpinDuration{50e-6};
// The upper limit of the smallest size class.
constexpr double kTinySeconds = 3e-4;
// Smaller jobs may overtake a queued job for this multiple of its estimated time.
constexpr double kAgingFactor = 4;
// After a nested job that is not tiny, the outer job runs for this fraction of the nested time,
// which prevents starvation.
constexpr double kOuterJobShare = 0.25;
// Nested jobs run on the outer job's stack.
constexpr int kMaxNestingDepth = 6;

thread_local int nestingDepth = 0;

Clock::duration toDuration(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(Seconds(std::min(seconds, 1e6)));
}

template <class Condition>
bool spinUntil(const Condition& condition) {
  const auto end = Clock::now() + kSpinDuration;
  while (!condition()) {
    if (Clock::now() > end) return false;
  }
  return true;
}

// The mutex is held for nanoseconds, so spinning is faster than blocking in lock().
void lockWithSpin(std::unique_lock<std::mutex>& lock) {
  if (!lock.try_lock() && !spinUntil([&] { return lock.try_lock(); })) lock.lock();
}

}  // namespace

struct Scheduler::ParallelLoop {
  Job& job;
  const Index tasks;
  const FunctionRef<void(Index, int)> body;
  std::atomic<Index> nextTask = 0;
  std::atomic<int> helperCount = 0;
  std::bitset<kMaxThreads> slots = 1;  // Slot 0 is the owner's.
  std::mutex exceptionMutex{};
  std::exception_ptr exception{};
  Index failedTask = tasks;

  bool hasTasks() const { return nextTask.load(std::memory_order_relaxed) < tasks; }

  void runTask(int slot) {
    const Index task = nextTask.fetch_add(1);
    if (task >= tasks) return;
    try {
      job.throwIfCancelled();
      body(task, slot);
    } catch (...) {
      nextTask.store(tasks);
      const std::lock_guard lock(exceptionMutex);
      if (task < failedTask) failedTask = task, exception = std::current_exception();
    }
  }
};

Scheduler::Scheduler(int threadCount)
    : threadCount_(std::clamp(threadCount, 1, kMaxThreads)), backlog_(0) {
#ifdef _OPENMP
  startThread([this, affinity = Affinity()] {
    omp_set_dynamic(0);  // OMP_DYNAMIC would size the team by the load at this moment.
#pragma omp parallel num_threads(threadCount_)
    {
      affinity.applyToCurrentThread();
      runWithLargeStack([this] { runWorker(); });
    }
  });
#else
  for (int index = 0; index < threadCount_; ++index) startThread([this] { runWorker(); });
#endif
}

int Scheduler::getSizeClass(double seconds) {
  int index = 0;
  for (double limit = kTinySeconds; seconds >= limit && index + 1 < kSizeClassCount; limit *= 10) {
    ++index;
  }
  return index;
}

void Scheduler::submit(std::shared_ptr<Job> job) {
  Lock lock(mutex_, std::defer_lock);
  job->deadline_ = Clock::now() + toDuration(kAgingFactor * job->estimatedSeconds_);
  lockWithSpin(lock);
  queues_[getSizeClass(job->estimatedSeconds_)].push_back(std::move(job));
  ++backlog_;
  const bool needsWakeup = sleepingCount_ > 0 && backlog_ + sleepingCount_ > 0;
  lock.unlock();
  wakeThreads(needsWakeup);
}

void Scheduler::runOnDedicatedThread(std::shared_ptr<Job> job) {
  startThread([job = std::move(job)] {
    nestingDepth = kMaxNestingDepth;  // A thread outside the pool runs no nested jobs.
    job->execute();
  });
}

bool Scheduler::tryDequeue(const Job& job) {
  const Lock lock(mutex_);
  Queue& queue = queues_[getSizeClass(job.estimatedSeconds_)];
  const auto entry = std::ranges::find(queue, &job, [](const auto& item) { return item.get(); });
  if (entry == queue.end()) return false;
  queue.erase(entry);
  --backlog_;
  return true;
}

void Scheduler::runWorker() {
  Lock lock(mutex_);
  for (;;) {
    if (Queue* queue = findEarliestQueue(kSizeClassCount)) {
      runNextJob(*queue, lock);
    } else if (ParallelLoop* loop = findJoinableLoop()) {
      joinLoop(*loop, lock);
    } else {
      waitForWork(lock);
    }
  }
}

Scheduler::Queue* Scheduler::findEarliestQueue(int classCount) {
  Queue* earliest = nullptr;
  for (Queue& queue : std::span(queues_).first(classCount)) {
    if (!queue.empty() && (!earliest || queue.front()->deadline_ < earliest->front()->deadline_))
      earliest = &queue;
  }
  return earliest;
}

void Scheduler::runNextJob(Queue& queue, Lock& lock) {
  std::shared_ptr<Job> job = std::move(queue.front());
  queue.pop_front();
  --backlog_;
  job->startTime_ = Clock::now();
  lock.unlock();
  job->execute();
  job.reset();
  lockWithSpin(lock);
}

Scheduler::ParallelLoop* Scheduler::findJoinableLoop() {
  for (ParallelLoop* loop : loops_) {
    if (loop->hasTasks() && loop->job.helperCount_ + 1 < loop->job.threads_) return loop;
  }
  return nullptr;
}

void Scheduler::joinLoop(ParallelLoop& loop, Lock& lock) {
  int slot = 1;
  while (loop.slots[slot]) ++slot;
  loop.slots[slot] = true;
  ++loop.helperCount;
  ++loop.job.helperCount_;
  lock.unlock();
  do {
    loop.runTask(slot);
  } while (loop.hasTasks() && !hasBacklog());
  lockWithSpin(lock);
  loop.slots[slot] = false;
  --loop.job.helperCount_;
  --loop.helperCount;
  helperFinished_.notify_all();
}

void Scheduler::waitForWork(Lock& lock) {
  const unsigned epoch = workEpoch_;
  const auto hasNewWork = [&] { return workEpoch_ != epoch; };
  --backlog_;
  lock.unlock();
  spinUntil(hasNewWork);
  lockWithSpin(lock);
  // Work that was added meanwhile is visible under the lock, even before `workEpoch_` changes.
  if (!hasNewWork() && !findEarliestQueue(kSizeClassCount) && !findJoinableLoop()) {
    ++sleepingCount_;
    workAvailable_.wait(lock);
    --sleepingCount_;
  }
  ++backlog_;
}

void Scheduler::wakeThreads(Index count) {
  ++workEpoch_;
  for (; count > 0; --count) workAvailable_.notify_one();
}

void Scheduler::runParallelLoop(Job& job, Index tasks, FunctionRef<void(Index, int)> body) {
  ParallelLoop loop{job, tasks, body};
  Lock lock(mutex_, std::defer_lock);
  lockWithSpin(lock);
  loops_.push_back(&loop);
  const Index wakeCount = std::min<Index>({tasks - 1, job.threads_ - 1, sleepingCount_});
  lock.unlock();
  wakeThreads(wakeCount);

  while (loop.hasTasks()) loop.runTask(0);

  const auto hasNoHelpers = [&] { return loop.helperCount == 0; };
  spinUntil(hasNoHelpers);
  lockWithSpin(lock);
  std::erase(loops_, &loop);
  helperFinished_.wait(lock, hasNoHelpers);
  lock.unlock();
  if (loop.exception) std::rethrow_exception(loop.exception);
}

void Scheduler::runNestedJobs(Job& outer) {
  if (nestingDepth >= kMaxNestingDepth) return;
  Lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  const auto start = Clock::now();
  // Use the elapsed time as the job's cost once it exceeds `estimatedSeconds_`.
  const int outerClass =
      getSizeClass(std::max(outer.estimatedSeconds_, Seconds(start - outer.startTime_).count()));
  Queue* queue = findEarliestQueue(std::min(outerClass, 1));
  const bool isTiny = queue;
  if (!isTiny && start >= outer.nextNestingTime_) queue = findEarliestQueue(outerClass);
  if (!queue) return;
  ++nestingDepth;
  // Run only the tiny jobs that are queued now, so that a steady stream cannot starve `outer`.
  for (auto remaining = isTiny ? queue->size() : 1; remaining > 0 && !queue->empty(); --remaining) {
    runNextJob(*queue, lock);
  }
  --nestingDepth;
  const auto end = Clock::now();
  if (!isTiny)
    outer.nextNestingTime_ = end + toDuration(kOuterJobShare * Seconds(end - start).count());
}

}  // namespace exemplars
