# The only list of sources and flags. See docs/building.md.
cmake_minimum_required(VERSION 3.20)
project(exemplars LANGUAGES CXX)

set(EXEMPLARS_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize lists them")
option(EXEMPLARS_WERROR "Treat warnings as errors" $ENV{EXEMPLARS_WERROR})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/compiler.cmake)
include(cmake/pypi.cmake)
include(cmake/eigen.cmake)
include(cmake/codecs.cmake)
include(cmake/openmp.cmake)
include(cmake/unity.cmake)
include(cmake/variants.cmake)
include(cmake/addon.cmake)
include(cmake/metrics.cmake)
if(ZIG_TARGET MATCHES -musl)
  include(cmake/allocator.cmake)
endif()

add_unit(library_sources archetypes algorithms/archetypes algorithms/coreset algorithms/structure)
add_unit(library_sources kmedoids algorithms/kmedoids)
add_unit(library_sources medoid algorithms/graph algorithms/medoid algorithms/selection)
add_unit(library_sources spaces core metrics spaces)
add_unit(library_sources system io runtime)
add_unit(distributed_sources distributed distributed)
add_unit(binding_sources binding binding)

# This code runs once for each call or message.
if(NOT MSVC AND NOT EXEMPLARS_SANITIZE)
  set_source_files_properties(${binding_sources} ${distributed_sources}
    PROPERTIES COMPILE_OPTIONS -Os SKIP_PRECOMPILE_HEADERS ON)
endif()

add_addon(cpu native/binding/cpu.cpp)

foreach(variant IN LISTS variants)
  # The algorithms, which do not depend on Node.
  set(library library-${variant})
  add_library(${library} STATIC EXCLUDE_FROM_ALL ${library_sources} ${distributed_sources})
  target_include_directories(${library} PUBLIC native ${generated_directory})
  target_link_libraries(${library} PUBLIC eigen codecs threading)
  use_instruction_set(${library} ${variant})
  # Parsing these takes seconds for each translation unit.
  target_precompile_headers(${library} PRIVATE
    <Eigen/Core> <chrono> <map> <memory> <mutex> <numeric> <optional> <span> <variant>)

  add_addon(exemplars-${variant} ${binding_sources})
  target_link_libraries(exemplars-${variant} PRIVATE ${library} $<TARGET_NAME_IF_EXISTS:allocator>)
  if(NOT variant STREQUAL best_variant)
    set_target_properties(exemplars-${variant} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()

# Tests are not published.
if(EXISTS ${PROJECT_SOURCE_DIR}/test/native)
  file(GLOB unit_test_sources CONFIGURE_DEPENDS test/native/*_test.cpp)
  foreach(variant IN LISTS variants)
    # `unit-tests` is for this CPU, and `unit-tests-<variant>` for each other instruction set.
    string(REPLACE -${best_variant} "" target unit-tests-${variant})
    add_executable(${target} EXCLUDE_FROM_ALL ${unit_test_sources})
    target_link_libraries(${target} PRIVATE library-${variant})
    # The generator expression keeps Visual Studio from adding a subdirectory.
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
  endforeach()

  # The job queue without Node, for ThreadSanitizer.
  file(GLOB runtime_sources CONFIGURE_DEPENDS native/runtime/*.cpp)
  add_executable(queue-stress EXCLUDE_FROM_ALL test/native/queue_stress.cpp ${runtime_sources})
  target_include_directories(queue-stress PRIVATE native)
  target_link_libraries(queue-stress PRIVATE eigen threading)
endif()
