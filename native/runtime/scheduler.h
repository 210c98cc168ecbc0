// Runs every job of the process on one OpenMP team, which serves as a thread pool.
//
// An idle thread takes the next job, or else joins a parallel loop of a running one. So a single
// job gets every thread and many jobs get one each. When no thread is idle, running jobs execute
// much smaller ones, nested in their next throwIfCancelled(). The team stays in one parallel region
// and waits on a condition variable, because OpenMP's barriers spin and starve other processes.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/job.h"

namespace exemplars {

// Its threads never end, so a Scheduler is never destroyed.
class Scheduler {
 public:
  static constexpr int kMaxThreads = 256;

  explicit Scheduler(int threadCount);
  ~Scheduler() = delete;

  int threadCount() const { return threadCount_; }

  void submit(std::shared_ptr<Job> job);

  // For a job that mostly blocks in callHost(), and so would waste a thread of the pool.
  static void runOnDedicatedThread(std::shared_ptr<Job> job);

  // Returns false if the job has already started.
  bool tryDequeue(const Job& job);

 private:
  friend class Job;
  struct ParallelLoop;
  using Lock = std::unique_lock<std::mutex>;
  using Queue = std::deque<std::shared_ptr<Job>>;

  // One FIFO queue for each power of ten of estimated time.
  static constexpr int kSizeClassCount = 6;
  static int getSizeClass(double seconds);

  void runWorker();
  void runNextJob(Queue& queue, Lock& lock);
  Queue* findEarliestQueue(int classCount);
  ParallelLoop* findJoinableLoop();
  void joinLoop(ParallelLoop& loop, Lock& lock);
  void waitForWork(Lock& lock);
  void wakeThreads(Index count);

  void runParallelLoop(Job& job, Index tasks, FunctionRef<void(Index, int)> body);
  bool hasBacklog() const { return backlog_.load(std::memory_order_relaxed) > 0; }
  void runNestedJobs(Job& outer);

  const int threadCount_;
  std::mutex mutex_;
  std::condition_variable workAvailable_, helperFinished_;
  std::array<Queue, kSizeClassCount> queues_;
  std::vector<ParallelLoop*> loops_;
  int sleepingCount_ = 0;
  std::atomic<int> backlog_;             // Queued jobs minus idle threads.
  std::atomic<unsigned> workEpoch_ = 0;  // Incremented for each new job or loop.
};

}  // namespace exemplars
