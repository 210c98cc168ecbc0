#include "runtime/thread.h"

#include <future>
#include <memory>
#include <system_error>

#if defined(_WIN32)
#include <process.h>
#include <windows.h>
#else
#include <dlfcn.h>
#include <pthread.h>
#endif

namespace exemplars {
namespace {

using ThreadBody = std::function<void()>;

// Only the pages that are used take memory.
constexpr unsigned kStackBytes = 4 << 20;

void runAndDelete(void* body) { (*std::unique_ptr<ThreadBody>(static_cast<ThreadBody*>(body)))(); }

#if defined(_WIN32)

bool preventUnloading() {
  HMODULE module;
  return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                            reinterpret_cast<LPCWSTR>(&runAndDelete), &module);
}

// Returns an error number, or 0.
int createThread(ThreadBody* body) {
  const auto run = [](void* body) { return runAndDelete(body), 0u; };
  const auto handle =
      _beginthreadex(nullptr, kStackBytes, run, body, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (!handle) return errno;
  CloseHandle(reinterpret_cast<HANDLE>(handle));
  return 0;
}

#else

bool preventUnloading() {
  Dl_info library;
  return dladdr(reinterpret_cast<void*>(&runAndDelete), &library) &&
         dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

int createThread(ThreadBody* body) {
  const auto run = [](void* body) -> void* { return runAndDelete(body), nullptr; };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, run, body);
  pthread_attr_destroy(&attributes);
  return error;
}

#endif

}  // namespace

void startThread(ThreadBody body) {
  // The threads outlive the worker that loaded the addon, and Node unloads it with that worker.
  [[maybe_unused]] static const bool isResident = preventUnloading();
  auto owned = std::make_unique<ThreadBody>(std::move(body));
  if (const int error = createThread(owned.get())) {
    throw std::system_error(error, std::generic_category(), "cannot create a thread");
  }
  owned.release();
}

void runWithLargeStack(const std::function<void()>& body) {
  // libgomp's threads have the default stack. LLVM's and Microsoft's runtimes allocate enough.
#if defined(__linux__)
  std::size_t stackBytes = 0;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstacksize(&attributes, &stackBytes);
    pthread_attr_destroy(&attributes);
  }
  if (stackBytes < kStackBytes) {
    const auto task = std::make_shared<std::packaged_task<void()>>(body);
    std::future<void> completion = task->get_future();
    startThread([task] { (*task)(); });
    return completion.get();
  }
#endif
  body();
}

}  // namespace exemplars
