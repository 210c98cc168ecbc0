#include "io/file.h"

#include <system_error>

#include "core/error.h"

#ifdef _WIN32
#include <windows.h>

#include <filesystem>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace exemplars {
namespace {

// Every system can read this much in one call.
constexpr Index kMaxReadBytes = 1 << 30;

}  // namespace

void File::read(void* destination, Index byteCount, Index offset) const {
  for (Index readCount = 0; readCount < byteCount;) {
    const Index count =
        readSome(static_cast<char*>(destination) + readCount,
                 std::min(byteCount - readCount, kMaxReadBytes), offset + readCount);
    if (count == 0) {
      throw Error("ERR_FILE_CHANGED", name_ + ": has been truncated since it was opened");
    }
    readCount += count;
  }
}

void File::throwSystemError(int systemError) const {
  throw Error("ERR_FILE_ACCESS", name_ + ": " + std::system_category().message(systemError));
}

#ifdef _WIN32

File::File(const std::string& path, std::string name) : name_(std::move(name)) {
  const std::filesystem::path widePath(std::u8string(path.begin(), path.end()));
  const HANDLE handle = CreateFileW(widePath.c_str(), GENERIC_READ,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN, nullptr);
  if (handle == INVALID_HANDLE_VALUE) throwSystemError(GetLastError());
  handle_ = reinterpret_cast<std::intptr_t>(handle);
}

File::~File() { CloseHandle(reinterpret_cast<HANDLE>(handle_)); }

Index File::readSome(void* destination, Index byteCount, Index offset) const {
  OVERLAPPED overlapped{};
  overlapped.Offset = static_cast<DWORD>(offset);
  overlapped.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD count = 0;
  const bool isRead = ReadFile(reinterpret_cast<HANDLE>(handle_), destination,
                               static_cast<DWORD>(byteCount), &count, &overlapped);
  if (!isRead && GetLastError() != ERROR_HANDLE_EOF) throwSystemError(GetLastError());
  return count;
}

#else

File::File(const std::string& path, std::string name)
    : name_(std::move(name)), handle_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (handle_ < 0) throwSystemError(errno);
#ifdef POSIX_FADV_SEQUENTIAL
  // Increases the read-ahead, so that the disk works while blocks are being computed.
  posix_fadvise(handle_, 0, 0, POSIX_FADV_SEQUENTIAL);
#endif
}

File::~File() { close(handle_); }

Index File::readSome(void* destination, Index byteCount, Index offset) const {
  for (;;) {
    const Index count = pread(handle_, destination, byteCount, offset);
    if (count >= 0) return count;
    if (errno != EINTR) throwSystemError(errno);
  }
}

#endif

}  // namespace exemplars
