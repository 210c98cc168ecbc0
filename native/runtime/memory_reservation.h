// The memory that a job is about to allocate. Jobs that start together measure the same free
// memory, so each also subtracts the reservations that are too recent to be in its measurement.
#pragma once

#include <chrono>
#include <map>
#include <string_view>

namespace exemplars {

class MemoryReservation {
 public:
  // `freeBytes` was measured just before.
  explicit MemoryReservation(double freeBytes) : freeBytes_(freeBytes) {}
  MemoryReservation(const MemoryReservation&) = delete;
  ~MemoryReservation() { release(); }

  // Throws ERR_OUT_OF_MEMORY, naming `purpose`, unless that many bytes fit beside the blocks for
  // other purposes. Thread-safe.
  void growTo(double bytes, const char* purpose);
  void release();

 private:
  using Clock = std::chrono::steady_clock;

  const double freeBytes_;
  const Clock::time_point measurementTime_ = Clock::now();
  std::map<std::string_view, double> bytesByPurpose_;
  double bytes_ = 0;  // Their sum.
  Clock::time_point reservationTime_;
};

}  // namespace exemplars
