// Drives the job queue from several threads at once, for ThreadSanitizer: jobs of every size with
// nested loops, ordered sums, exceptions, cancellation and dequeuing.
#include <pthread.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <latch>
#include <numeric>
#include <random>
#include <stdexcept>
#include <thread>

#include "core/error.h"
#include "runtime/scheduler.h"

namespace exemplars {
namespace {

constexpr int kThreadCount = 4;
constexpr int kClientCount = 3;
constexpr int kRoundCount = 200;
constexpr int kJobsPerRound = 8;
constexpr Index kInnerTasks = 5;
// Too small for LargeStackJob, as on musl. ThreadSanitizer cannot start a thread with less.
constexpr std::size_t kSmallStackBytes = 1 << 20;

enum class Outcome { kDone, kThrew, kCancelled };

void require(bool condition, const char* expectation) {
  if (condition) return;
  std::fprintf(stderr, "Failed: %s\n", expectation);
  std::_Exit(1);
}

class StubJob : public Job {
 public:
  using Job::Job;

  void reportProgress(const char*, double) override {}
  void reserveMemory(double, const char*) override {}
  Bytes callHost(Bytes request) override { return request; }
};

class CountingJob final : public StubJob {
 public:
  CountingJob(Scheduler& scheduler, double seconds, int threads, Index tasks, bool throws)
      : StubJob(scheduler, seconds, threads), throws(throws), tasks_(tasks) {}

  const bool throws;
  std::promise<Outcome> outcome;

 private:
  void execute() noexcept override {
    try {
      countTasks();
      outcome.set_value(Outcome::kDone);
    } catch (const Cancelled&) {
      outcome.set_value(Outcome::kCancelled);
    } catch (const std::runtime_error&) {
      outcome.set_value(Outcome::kThrew);
    }
  }

  // The counters are not atomic, so two threads in one slot or one task are a reported race.
  void countTasks() {
    std::vector<Index> tasksPerSlot(threads());
    const Sum total = parallelReduce(tasks_, [&](Index task, int slot) {
      if (throws && task == tasks_ / 2) throw std::runtime_error("injected failure");
      ++tasksPerSlot.at(slot);
      std::vector<int> calls(kInnerTasks);
      parallelFor(kInnerTasks, [&](Index inner, int) {
        ++calls[inner];
        std::this_thread::yield();
      });
      require(calls == std::vector<int>(kInnerTasks, 1), "each inner task runs once");
      return Sum{static_cast<double>(task)};
    });
    require(total.value == tasks_ * (tasks_ - 1) / 2, "each part is merged once");
    require(std::reduce(tasksPerSlot.begin(), tasksPerSlot.end()) == tasks_, "each task runs once");
  }

  const Index tasks_;
};

// Writes to a megabyte of stack on every thread of the team at once.
class LargeStackJob final : public StubJob {
 public:
  explicit LargeStackJob(Scheduler& scheduler) : StubJob(scheduler, 1, kThreadCount) {}

  std::latch finished{1};

 private:
  void execute() noexcept override {
    std::latch barrier(kThreadCount);
    parallelFor(kThreadCount, [&](Index, int) {
      volatile char buffer[1 << 20];
      for (std::size_t offset = sizeof buffer; offset > 0; offset -= 1024) buffer[offset - 1] = 1;
      barrier.arrive_and_wait();
    });
    finished.count_down();
  }
};

void setDefaultStackBytes(std::size_t bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  require(pthread_setattr_default_np(&attributes) == 0, "the default stack size can be set");
}

std::size_t getDefaultStackBytes() {
  pthread_attr_t attributes;
  std::size_t bytes = 0;
  pthread_getattr_default_np(&attributes);
  pthread_attr_getstacksize(&attributes, &bytes);
  return bytes;
}

void submitRound(Scheduler& scheduler, std::mt19937& random) {
  std::vector<std::shared_ptr<CountingJob>> jobs;
  std::vector<std::future<Outcome>> outcomes;
  for (int i = 0; i < kJobsPerRound; ++i) {
    const int size = random() % 5;
    jobs.push_back(std::make_shared<CountingJob>(scheduler, 1e-4 * std::pow(10, size),
                                                 1 + random() % kThreadCount, 1 + 8 * size,
                                                 random() % 8 == 0));
    outcomes.push_back(jobs.back()->outcome.get_future());
    if (random() % 16 == 0) {
      Scheduler::runOnDedicatedThread(jobs.back());
    } else {
      scheduler.submit(jobs.back());
    }
  }
  std::this_thread::yield();
  CountingJob& cancelledJob = *jobs[random() % kJobsPerRound];
  cancelledJob.cancel();
  if (scheduler.tryDequeue(cancelledJob)) cancelledJob.outcome.set_value(Outcome::kCancelled);

  for (int i = 0; i < kJobsPerRound; ++i) {
    require(outcomes[i].wait_for(std::chrono::minutes(2)) == std::future_status::ready,
            "each job finishes");
    const Outcome outcome = outcomes[i].get();
    const bool wasCancelled = jobs[i].get() == &cancelledJob && outcome == Outcome::kCancelled;
    require(wasCancelled || outcome == (jobs[i]->throws ? Outcome::kThrew : Outcome::kDone),
            "each job has the expected outcome");
  }
}

}  // namespace
}  // namespace exemplars

int main() {
  using namespace exemplars;
  setDefaultStackBytes(kSmallStackBytes);
  Scheduler& scheduler = *new Scheduler(kThreadCount);
  const auto largeStackJob = std::make_shared<LargeStackJob>(scheduler);
  scheduler.submit(largeStackJob);
  largeStackJob->finished.wait();
  require(getDefaultStackBytes() == kSmallStackBytes, "the default stack size is unchanged");

  std::vector<std::thread> clients;
  for (int client = 0; client < kClientCount; ++client) {
    clients.emplace_back([&scheduler, client] {
      std::mt19937 random(client);
      for (int round = 0; round < kRoundCount; ++round) submitRound(scheduler, random);
    });
  }
  for (std::thread& client : clients) client.join();
  std::printf("Job queue: %d jobs had the expected outcome\n",
              kClientCount * kRoundCount * kJobsPerRound);
}
