# Compiles related directories as one translation unit, so that their templates are instantiated and
# optimised once. File-local names must therefore be unique within a namespace of each unit.

if(NOT "$ENV{EXEMPLARS_UNITY}" STREQUAL "0")
  set(is_unity_default ON)
endif()
option(EXEMPLARS_UNITY "Compile related directories as one translation unit" ${is_unity_default})

# add_unit(result name directories...) appends to the list `result` one generated file that includes
# the sources under those directories of native/, or, without EXEMPLARS_UNITY, the sources. CMake's
# own unity files hold absolute paths, so ccache could not share their objects between checkouts.
function(add_unit result name)
  list(TRANSFORM ARGN REPLACE ".+" "native/\\0/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/binding/cpu\\.cpp$") # An addon of its own.
  if(EXEMPLARS_UNITY)
    list(TRANSFORM sources REPLACE ".*/native/(.*)" "#include \"\\1\"\n")
    list(JOIN sources "" content)
    set(sources ${PROJECT_BINARY_DIR}/unity/${name}.cpp)
    file(CONFIGURE OUTPUT ${sources} CONTENT "${content}")
  endif()
  set(${result} ${${result}} ${sources} PARENT_SCOPE)
endfunction()
