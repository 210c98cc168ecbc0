#include "unit_test.h"

#include <cstdio>

int main() {
  int passed = 0, failed = 0;
  for (const auto& [title, run] : exemplars::test::testCases) {
    try {
      run();
      ++passed;
    } catch (const std::exception& error) {
      std::printf("%s: %s\n", title, error.what());
      ++failed;
    }
  }
  std::printf("native: %d passed, %d failed\n", passed, failed);
  return failed > 0 || passed == 0;
}
