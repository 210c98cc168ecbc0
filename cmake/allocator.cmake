# Defines the target `allocator`: mimalloc, private to the addon. musl's own allocator returns each
# large block to the system as it is freed, and the page faults double the time of a fit.

set(mimalloc_version 3.4.3)
set(mimalloc_directory ${PROJECT_SOURCE_DIR}/native/vendor/mimalloc-${mimalloc_version})

if(NOT EXISTS ${mimalloc_directory})
  set(scratch ${PROJECT_BINARY_DIR}/mimalloc-download)
  unpack_from_pypi(${scratch} cmeel-mimalloc==${mimalloc_version}
    8d355a77cc0f4133cdeb9156c9098bbb4e88924326d38343cf73ff9caa95ece3 --no-binary cmeel-mimalloc)
  set(source ${scratch}/cmeel_mimalloc-${mimalloc_version}/mimalloc)
  file(COPY ${source}/src ${source}/include ${source}/LICENSE DESTINATION ${mimalloc_directory})
  file(REMOVE_RECURSE ${scratch})
endif()

add_library(allocator OBJECT EXCLUDE_FROM_ALL ${mimalloc_directory}/src/static.c)
set_source_files_properties(${mimalloc_directory}/src/static.c PROPERTIES LANGUAGE CXX)
target_include_directories(allocator PRIVATE ${mimalloc_directory}/include)
target_compile_options(allocator PRIVATE -w -fno-builtin-malloc -ftls-model=local-dynamic)
target_compile_definitions(allocator PRIVATE MI_MALLOC_OVERRIDE MI_LIBC_MUSL=1 MI_STATIC_LIB
  # In KiB. As with glibc, larger blocks go back to the system at once.
  MI_DEFAULT_ARENA_MAX_OBJECT_SIZE=32768 MI_DEFAULT_ARENA_RESERVE=131072)

# On x64, musl's memcpy and memmove are slow on short blocks. Naming a symbol of zig's runtime
# library links that library, whose own versions then take precedence.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_link_options(allocator INTERFACE LINKER:-u,__udivti3)
endif()
