#include "runtime/memory_reservation.h"

#include <cmath>
#include <mutex>
#include <vector>

#include "core/error.h"

namespace exemplars {
namespace {

// Smaller blocks are not worth taking the lock for.
constexpr double kMinCountedBytes = 1e6;
// The allocator usually holds this much already, even if the system reports less as free.
constexpr double kMinCheckedBytes = 16e6;
// The system counts memory as used once it is written, at most about this long after reservation.
constexpr std::chrono::seconds kCommitDelay{1};

struct Registry {
  std::mutex mutex;
  std::vector<const MemoryReservation*> reservations;
};
// Never destroyed, since jobs may run while the process exits.
Registry& registry = *new Registry;

std::string formatMegabytes(double bytes) {
  return formatNumber(std::ceil(std::max(bytes, 0.0) / 1e6)) + " MB";
}

}  // namespace

void MemoryReservation::growTo(double bytes, const char* purpose) {
  if (bytes <= kMinCountedBytes) return;
  const std::lock_guard lock(registry.mutex);
  double& blockBytes = bytesByPurpose_[purpose];
  if (bytes <= blockBytes) return;
  const double otherBlockBytes = bytes_ - blockBytes;
  double availableBytes = freeBytes_;
  for (const MemoryReservation* other : registry.reservations) {
    if (other == this || other->reservationTime_ + kCommitDelay < measurementTime_) continue;
    const double committedBytes = std::max(other->freeBytes_ - freeBytes_, 0.0);
    availableBytes -= std::max(other->bytes_ - committedBytes, 0.0);
  }
  if (otherBlockBytes + bytes > std::max(availableBytes, kMinCheckedBytes)) {
    const char* competitor = bytes > freeBytes_ ? ""
                             : otherBlockBytes + bytes > freeBytes_
                                 ? " beside the rest of this call"
                                 : " beside the other running calls";
    throw Error("ERR_OUT_OF_MEMORY",
                purpose + (" needs " + formatMegabytes(bytes)) + ", and only " +
                    formatMegabytes(availableBytes - (*competitor ? otherBlockBytes : 0)) +
                    " are free" + competitor);
  }
  if (bytes_ == 0) registry.reservations.push_back(this);
  blockBytes = bytes;
  bytes_ = otherBlockBytes + bytes;
  reservationTime_ = Clock::now();
}

void MemoryReservation::release() {
  if (bytes_ == 0) return;
  const std::lock_guard lock(registry.mutex);
  std::erase(registry.reservations, this);
  bytesByPurpose_.clear();
  bytes_ = 0;
}

}  // namespace exemplars
