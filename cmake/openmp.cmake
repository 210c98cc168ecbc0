# Defines the target `threading`: OpenMP where the toolchain has its runtime, and otherwise plain
# threads and `omp simd` alone. The addon never depends on an installed copy of that runtime.

if(APPLE)
  # Apple's compiler comes without the runtime. Homebrew's can be linked statically.
  list(APPEND CMAKE_PREFIX_PATH /opt/homebrew/opt/libomp /usr/local/opt/libomp)
  find_library(OpenMP_libomp_LIBRARY NAMES libomp.a omp)
endif()

find_package(OpenMP)
find_package(Threads REQUIRED)

add_library(threading INTERFACE)
target_link_libraries(threading INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
if(NOT OpenMP_CXX_FOUND)
  target_compile_options(threading INTERFACE -fopenmp-simd)
  return()
endif()
target_link_libraries(threading INTERFACE OpenMP::OpenMP_CXX)

# A static libgomp does not link into a shared object, so the shared one goes beside the addon.
set(addon_directory ${PROJECT_BINARY_DIR}/Release)
if(MSVC)
  set(CMAKE_INSTALL_OPENMP_LIBRARIES ON)
  set(CMAKE_INSTALL_SYSTEM_RUNTIME_LIBS_SKIP ON)
  include(InstallRequiredSystemLibraries)
  list(FILTER CMAKE_INSTALL_SYSTEM_RUNTIME_LIBS INCLUDE REGEX vcomp)
  file(COPY ${CMAKE_INSTALL_SYSTEM_RUNTIME_LIBS} DESTINATION ${addon_directory})
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND OpenMP_gomp_LIBRARY)
  configure_file(${OpenMP_gomp_LIBRARY} ${addon_directory}/libgomp.so.1 COPYONLY)
endif()
