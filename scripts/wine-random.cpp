// bcryptprimitives.dll, which wine 8 lacks, and which the test runner's own binaries import.
#include <windows.h>

extern "C" BOOLEAN SystemFunction036(void* buffer, ULONG byteCount);  // RtlGenRandom.

extern "C" __declspec(dllexport) BOOL ProcessPrng(BYTE* buffer, SIZE_T byteCount) {
  return SystemFunction036(buffer, static_cast<ULONG>(byteCount));
}
