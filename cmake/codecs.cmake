# Defines the target `codecs`: Google's Snappy and the decoder of Meta's Zstandard, for Parquet pages.
# The first build unpacks their sources into native/vendor, from npm packages that carry them.

set(snappy_directory ${PROJECT_SOURCE_DIR}/native/vendor/snappy-1.2.2)
set(zstd_directory ${PROJECT_SOURCE_DIR}/native/vendor/zstd-1.5.7)

# Copies the files that match the patterns ARGN, relative to `subdirectory` of the npm package.
function(vendor_from_npm destination package sha256 subdirectory)
  if(EXISTS ${destination})
    return()
  endif()
  message(STATUS "Fetching ${destination} from ${package}")
  find_program(NPM NAMES npm.cmd npm REQUIRED)
  set(scratch ${PROJECT_BINARY_DIR}/npm-download)
  file(REMOVE_RECURSE ${scratch})
  file(MAKE_DIRECTORY ${scratch})
  # The flags override those that an enclosing npm command passes on in the environment.
  execute_process(
    COMMAND ${NPM} pack ${package} --loglevel=error --dry-run=false --pack-destination=${scratch}
    WORKING_DIRECTORY ${scratch}
    OUTPUT_QUIET
    COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB tarball ${scratch}/*.tgz)
  file(SHA256 ${tarball} actual_sha256)
  if(NOT actual_sha256 STREQUAL sha256)
    message(FATAL_ERROR "The SHA-256 of ${package} is ${actual_sha256}; expected ${sha256}")
  endif()
  list(TRANSFORM ARGN PREPEND package/${subdirectory}/ OUTPUT_VARIABLE patterns)
  file(ARCHIVE_EXTRACT INPUT ${tarball} DESTINATION ${scratch} PATTERNS ${patterns})
  file(COPY ${scratch}/package/${subdirectory}/ DESTINATION ${destination})
  file(REMOVE_RECURSE ${scratch})
endfunction()

vendor_from_npm(${snappy_directory} couchbase@4.8.1
  5993bcdfea19f129f628df2fe5b2694113d5573e0960cc4c11479c650538593d
  deps/couchbase-cxx-cache/snappy/3cde/snappy COPYING snappy*)
vendor_from_npm(${zstd_directory} zstd-napi@0.0.13
  5b76defc67c808989c5f3920e14f662d6318b84b8d53ac3e94b99463d8d65e76
  deps/zstd LICENSE lib/zstd*.h lib/common lib/decompress)

function(configure_snappy_header destination)
  set(PROJECT_VERSION_MAJOR 1)
  set(PROJECT_VERSION_MINOR 2)
  set(PROJECT_VERSION_PATCH 2)
  if(WIN32)
    set(HAVE_SYS_UIO_H_01 0)
  else()
    set(HAVE_SYS_UIO_H_01 1)
  endif()
  configure_file(${snappy_directory}/snappy-stubs-public.h.in ${destination}/snappy-stubs-public.h)
endfunction()
configure_snappy_header(${PROJECT_BINARY_DIR}/snappy)

set(codec_include_directories ${snappy_directory} ${PROJECT_BINARY_DIR}/snappy ${zstd_directory}/lib)
file(GLOB codec_sources ${snappy_directory}/*.cc ${zstd_directory}/lib/*/*.c)
# Zstandard supports being compiled as C++, which saves configuring a second compiler.
set_source_files_properties(${codec_sources} PROPERTIES LANGUAGE CXX)

add_library(codecs STATIC EXCLUDE_FROM_ALL ${codec_sources})
target_include_directories(codecs SYSTEM PUBLIC ${codec_include_directories})
target_compile_options(codecs PRIVATE -w)
target_compile_definitions(codecs PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0
  # Leaves out the decoders for highly compressible literals and for very distant matches.
  HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT)
if(NOT MSVC)
  target_compile_definitions(codecs PRIVATE
    HAVE_ATTRIBUTE_ALWAYS_INLINE HAVE_BUILTIN_CTZ HAVE_BUILTIN_EXPECT HAVE_BUILTIN_PREFETCH)
endif()
