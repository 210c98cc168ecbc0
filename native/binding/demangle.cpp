// The C++ runtime that is linked into the addon calls its demangler only to name the type of an
// uncaught exception. This definition leaves its 130 kB out, and the name mangled.
#include <cstddef>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" char* __cxa_demangle(const char*, char*, std::size_t*, int* status) {
  if (status) *status = -1;
  return nullptr;
}
