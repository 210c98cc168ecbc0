# Flags shared by every target.

if(WIN32)
  add_compile_definitions(NOMINMAX)
endif()

if(MSVC)
  add_compile_options(/W3 /EHsc /bigobj /utf-8 /permissive- /fp:contract)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
  set(OpenMP_RUNTIME_MSVC experimental) # For `omp simd`.
else()
  # These let loops vectorise and fuse, yet keep NaN, infinity and the order of sums.
  add_compile_options(-fno-math-errno -fno-trapping-math -ffp-contract=fast)
  add_compile_options(-Wall -Wextra $<$<BOOL:${EXEMPLARS_WERROR}>:-Werror>)
  # Wide vectors are passed only to functions that are inlined, so their ABI does not matter.
  add_compile_options(-Wno-psabi)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC raises these inside its own AVX-512 headers and on Eigen packets as template arguments.
  add_compile_options(-Wno-maybe-uninitialized -Wno-uninitialized -Wno-ignored-attributes)
  # It takes each source file of a unity build for a header.
  add_compile_options(-Wno-subobject-linkage)
endif()

if(NOT MSVC AND NOT EXEMPLARS_SANITIZE)
  add_compile_options(-ffunction-sections -fdata-sections)
  # Collecting garbage below 1 GB would take a tenth of the build's time.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
endif()

if(ZIG)
  # A release holds eleven of these binaries. These settings make each a sixth smaller and some 5%
  # slower: kernels unroll their loops explicitly, and calls in loops are still inlined.
  foreach(setting IN ITEMS unroll-runtime=false enable-epilogue-vectorization=false
      force-vector-interleave=1 inline-threshold=25 inlinehint-threshold=75
      hot-callsite-rel-freq=8 locally-hot-callsite-threshold=150)
    add_compile_options("SHELL:-mllvm -${setting}")
  endforeach()
  add_compile_options(-fno-asynchronous-unwind-tables "SHELL:-Xclang -fmerge-functions")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_compile_options(-fomit-frame-pointer)
  endif()
endif()

if(EXEMPLARS_SANITIZE)
  # Turns on Eigen's and the standard library's assertions.
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -D_GLIBCXX_ASSERTIONS")
  # That check keeps every vector out of the registers, which makes the kernels ten times slower.
  add_compile_options(-fno-sanitize-address-use-after-scope)
  add_compile_options(
    -fsanitize=${EXEMPLARS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
    -fno-sanitize=vptr) # V8's objects have no type information.
  add_link_options(-fsanitize=${EXEMPLARS_SANITIZE})
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT MSVC AND NOT ZIG) # zig has a cache of its own.
  # Paths relative to the checkout let several checkouts share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
    CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
endif()
