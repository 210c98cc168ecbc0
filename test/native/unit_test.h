// The harness of the C++ unit tests, which `npm test` builds from every *_test.cpp here.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "core/context.h"

namespace exemplars::test {

struct TestCase {
  const char* title;
  void (*run)();
};

inline std::vector<TestCase> testCases;

// Runs every loop on the calling thread.
class SerialContext final : public Context {
 public:
  int threads() const override { return 1; }
  void parallelFor(Index tasks, FunctionRef<void(Index, int)> body) override {
    for (Index task = 0; task < tasks; ++task) body(task, 0);
  }
  void throwIfCancelled() override {}
  void reportProgress(const char*, double) override {}
  void reserveMemory(double, const char*) override {}
  Bytes callHost(Bytes) override { throw std::logic_error("a unit test has no host"); }
};

}  // namespace exemplars::test

#define TEST(name)                                                                         \
  static void name();                                                                      \
  [[maybe_unused]] static const auto& name##Entry =                                        \
      ::exemplars::test::testCases.emplace_back(::exemplars::test::TestCase{#name, name}); \
  static void name()

#define EXPECT(...)                                                                   \
  ((__VA_ARGS__) ? void()                                                             \
                 : throw std::runtime_error(__FILE__ ":" + std::to_string(__LINE__) + \
                                            ": expected " #__VA_ARGS__))
