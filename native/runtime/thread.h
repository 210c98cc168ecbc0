// Threads whose stack holds a job and all its nested jobs. The default stack is too small for that
// on musl (128 kB) and macOS (512 kB), and belongs to the host process, so it is left unchanged.
#pragma once

#include <functional>

namespace exemplars {

// Starts a detached thread with a large stack.
void startThread(std::function<void()> body);

// Calls `body` on this thread if its stack is large, and otherwise on a new one, and waits for it.
void runWithLargeStack(const std::function<void()>& body);

}  // namespace exemplars
