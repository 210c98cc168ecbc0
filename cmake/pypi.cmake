# Downloads one package from PyPI, checks its hash and unpacks it in `directory`. ARGN are pip's flags.
function(unpack_from_pypi directory requirement sha256)
  message(STATUS "Fetching ${requirement}")
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  file(REMOVE_RECURSE ${directory})
  file(WRITE ${directory}/requirements.txt "${requirement} --hash=sha256:${sha256}\n")
  execute_process(
    COMMAND ${Python3_EXECUTABLE} -m pip download --quiet --no-deps ${ARGN}
            --require-hashes --requirement requirements.txt
    WORKING_DIRECTORY ${directory}
    RESULT_VARIABLE exit_code)
  if(exit_code)
    message(FATAL_ERROR "pip could not fetch ${requirement}. See docs/building.md.")
  endif()
  file(GLOB archive ${directory}/*.whl ${directory}/*.tar.gz)
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${directory})
endfunction()
