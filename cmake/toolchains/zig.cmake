# Cross-compiles with zig's Clang, which carries the headers and libraries of each target.
# ZIG is the path of the program, and ZIG_TARGET a target such as x86_64-windows-gnu.

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)

string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(ZIG_TARGET MATCHES -windows)
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_RC_COMPILER ${ZIG})
  set(CMAKE_CXX_STANDARD_LIBRARIES "" CACHE STRING "zig links the system libraries by itself")
elseif(ZIG_TARGET MATCHES -macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL true) # Nothing is installed.
  # Otherwise the binary holds the path of the build directory.
  set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
  set(CMAKE_INSTALL_NAME_DIR @rpath)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

# zig adds debug information by default.
set(CMAKE_CXX_COMPILER ${ZIG} c++ --target=${ZIG_TARGET} -g0)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -s)
# CMake's probes must not link: zig would spend minutes building its libraries for their flags.
set(CMAKE_CXX_COMPILER_ID_FLAGS_ALWAYS -c)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# CMAKE_AR cannot carry an argument. This archiver also writes the index.
set(CMAKE_AR ${CMAKE_BINARY_DIR}/zig-ar CACHE FILEPATH "The archiver")
set(CMAKE_RANLIB true CACHE STRING "The indexer")
file(WRITE ${CMAKE_AR} "#!/bin/sh\nexec '${ZIG}' ar \"$@\"\n")
file(CHMOD ${CMAKE_AR} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

# zig has neither precompiled headers nor an OpenMP runtime.
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
set(CMAKE_DISABLE_FIND_PACKAGE_OpenMP ON)
