// A file that any number of threads read at once. It is never mapped into memory: truncating a
// mapped file raises SIGBUS.
#pragma once

#include <string>

#include "core/types.h"

namespace exemplars {

class File {
 public:
  // `path` is UTF-8, and may be deleted while the file is open. Messages call it `name`.
  File(const std::string& path, std::string name);
  File(const File&) = delete;
  ~File();

  // Fills `destination`, or throws.
  void read(void* destination, Index byteCount, Index offset) const;

 private:
  // Returns the number of bytes read, which is 0 at the end of the file.
  Index readSome(void* destination, Index byteCount, Index offset) const;
  [[noreturn]] void throwSystemError(int systemError) const;

  std::string name_;
  std::intptr_t handle_;
};

}  // namespace exemplars
