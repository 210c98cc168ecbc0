// Under OMP_PROC_BIND, OMP_PLACES or GOMP_CPU_AFFINITY, libgomp binds the thread that loads it and
// every thread of a team. Threads and child processes inherit that binding, so it is undone.
#pragma once

#if defined(__linux__)
#include <sched.h>
#endif

namespace exemplars {

// The CPUs on which the constructing thread may run.
class Affinity {
#if defined(__linux__)
 public:
  Affinity() { isValid_ = sched_getaffinity(0, sizeof mask_, mask_) == 0; }

  void applyToCurrentThread() const {
    if (isValid_) sched_setaffinity(0, sizeof mask_, mask_);
  }

 private:
  cpu_set_t mask_[8]{};  // Linux supports up to 8,192 CPUs, and one set holds 1,024.
  bool isValid_;
#else
 public:
  void applyToCurrentThread() const {}
#endif
};

}  // namespace exemplars
