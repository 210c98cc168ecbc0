# Writes metric_list.h, which lists the headers in native/metrics/definitions. The metric `name` is
# the struct `Name` in name.h.

file(GLOB metric_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/native
  native/metrics/definitions/*.h)
foreach(header IN LISTS metric_headers)
  cmake_path(GET header STEM name)
  string(SUBSTRING ${name} 0 1 initial)
  string(SUBSTRING ${name} 1 -1 rest)
  string(TOUPPER ${initial} initial)
  string(APPEND metric_includes "#include \"${header}\"\n")
  string(APPEND metric_rows " X(\"${name}\", ${initial}${rest})")
endforeach()

set(generated_directory ${PROJECT_BINARY_DIR}/generated)
file(CONFIGURE OUTPUT ${generated_directory}/metric_list.h CONTENT
  "#pragma once\n${metric_includes}#define EXEMPLARS_FOR_EACH_METRIC(X)${metric_rows}\n")
