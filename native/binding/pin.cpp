#include "binding/pin.h"

#include <atomic>
#include <cstdint>
#include <cstdlib>

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

// Node-API cannot share ownership of a buffer, but v8::ArrayBuffer::GetBackingStore() can. Looking
// it up by name keeps the addon loadable on any Node-API host. It returns a std::shared_ptr of the
// host's C++ library, which need not be ours, so a mangled name must also identify that library.
namespace exemplars {
namespace {

#if defined(_WIN32)

// Microsoft's library, and the order of its virtual functions.
constexpr const char* kFunctionSymbol =
    "?GetBackingStore@ArrayBuffer@v8@@QEAA?AV?$shared_ptr@VBackingStore@v8@@@std@@XZ";
constexpr const char* kLibrarySymbol = kFunctionSymbol;
constexpr int kDisposeSlot = 0, kDestroySlot = 1;

void* findHostSymbol(const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(nullptr), name));
}

#else

constexpr const char* kFunctionSymbol = "_ZN2v811ArrayBuffer15GetBackingStoreEv";
#if defined(__APPLE__)
// libc++.
constexpr const char* kLibrarySymbol =
    "_ZN2v811ArrayBuffer3NewEPNS_7IsolateENSt3__110shared_ptrINS_12BackingStoreEEE";
#else
// libstdc++, and the order of its virtual functions, which follow two destructors.
constexpr const char* kLibrarySymbol =
    "_ZN2v811ArrayBuffer3NewEPNS_7IsolateESt10shared_ptrINS_12BackingStoreEE";
constexpr int kDisposeSlot = 2, kDestroySlot = 3;
#endif

void* findHostSymbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

#endif

#if defined(__APPLE__)
using HostPointer = std::shared_ptr<const void>;
#else
// The layout of std::shared_ptr, which is part of the stable ABI of both libraries.
struct HostPointer {
  struct ControlBlock {
    void (*const* virtualTable)(ControlBlock*);
    std::atomic<std::int32_t> useCount, weakCount;
  };
  const void* object = nullptr;
  ControlBlock* block = nullptr;

  HostPointer() = default;
  HostPointer(const HostPointer&) = delete;
  ~HostPointer() {
    if (!block || --block->useCount > 0) return;
    block->virtualTable[kDisposeSlot](block);
    if (--block->weakCount == 0) block->virtualTable[kDestroySlot](block);
  }
};
#endif

// EXEMPLARS_DISABLE_PINNING tests the fallback.
void* const getBackingStore =
    !std::getenv("EXEMPLARS_DISABLE_PINNING") && findHostSymbol(kLibrarySymbol)
        ? findHostSymbol(kFunctionSymbol)
        : nullptr;

struct Pin {
#if defined(_WIN32)
  // A member function takes the address of its result after `this`.
  explicit Pin(napi_value buffer) {
    reinterpret_cast<void (*)(napi_value, HostPointer*)>(getBackingStore)(buffer, &pointer);
  }
#else
  explicit Pin(napi_value buffer)
      : pointer(reinterpret_cast<HostPointer (*)(napi_value)>(getBackingStore)(buffer)) {}
#endif
  HostPointer pointer;
};

}  // namespace

std::shared_ptr<const void> pinBuffer(napi_value arrayBuffer) {
  return getBackingStore ? std::make_shared<Pin>(arrayBuffer) : nullptr;
}

}  // namespace exemplars
