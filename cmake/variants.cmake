# Eigen selects its vector width at compile time, so the whole addon is built once per instruction set.
# Sets `variants`, those that the target platform has, and `best_variant`, the one built by default.

set(variants baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  list(APPEND variants x86-64-v3 x86-64-v4)
endif()

if(CMAKE_CROSSCOMPILING)
  set(best_variant baseline)
elseif(NOT best_variant)
  set(probe ${PROJECT_BINARY_DIR}/best_variant.cpp)
  file(WRITE ${probe} [[
    #include <cstdio>
    #include "binding/cpu.h"
    int main() { std::fputs(exemplars::findBestVariant(), stdout); }
  ]])
  try_run(probe_status probe_built ${PROJECT_BINARY_DIR} ${probe}
    CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR}/native
    COMPILE_OUTPUT_VARIABLE probe_log
    RUN_OUTPUT_VARIABLE probe_output)
  if(NOT probe_built OR NOT probe_status EQUAL 0)
    message(FATAL_ERROR "Could not probe this CPU:\n${probe_log}")
  endif()
  set(best_variant ${probe_output} CACHE INTERNAL "This CPU's best instruction set")
endif()

function(use_instruction_set target variant)
  if(variant STREQUAL "x86-64-v3")
    set(gnu_flags -march=x86-64-v3)
    set(msvc_flags /arch:AVX2)
  elseif(variant STREQUAL "x86-64-v4")
    set(gnu_flags -march=x86-64-v4 -mprefer-vector-width=512)
    set(msvc_flags /arch:AVX512)
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
      # Eigen takes this compiler for an old GCC, and its workaround does not compile with AVX-512.
      list(APPEND gnu_flags -U__GXX_ABI_VERSION -D__GXX_ABI_VERSION=1004)
    endif()
  endif()
  if(ZIG)
    string(REPLACE x86-64- x86_64_ gnu_flags "${gnu_flags}")
  endif()
  if(MSVC)
    target_compile_options(${target} PUBLIC ${msvc_flags})
  else()
    target_compile_options(${target} PUBLIC ${gnu_flags})
  endif()
endfunction()
