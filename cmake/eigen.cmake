# Defines the target `eigen`. The headers come from EIGEN3_INCLUDE_DIR if a packager sets it, else
# from native/vendor/eigen, which the first build fills from a PyPI wheel.

set(eigen_version 3.4.1)
set(eigen_wheel_sha256 0ccd7b73fe8a72e2729784253c982e75d1790e0a8c71f302eb5a1fb1dd3a8a90)

function(vendor_eigen destination)
  set(temp_directory ${PROJECT_BINARY_DIR}/eigen-download)
  unpack_from_pypi(${temp_directory} cmeel-eigen==${eigen_version} ${eigen_wheel_sha256}
    --only-binary :all:)
  # The published package carries this copy, so it holds only the modules that we include.
  set(source ${temp_directory}/cmeel.prefix/include/eigen3/Eigen)
  foreach(module IN ITEMS Core Cholesky Jacobi)
    file(COPY ${source}/${module} DESTINATION ${destination}/Eigen)
    file(COPY ${source}/src/${module} DESTINATION ${destination}/Eigen/src)
  endforeach()
  file(COPY ${source}/src/plugins DESTINATION ${destination}/Eigen/src)
  file(TOUCH ${destination}/version-${eigen_version})
  file(REMOVE_RECURSE ${temp_directory})
endfunction()

set(EIGEN3_INCLUDE_DIR "$ENV{EIGEN3_INCLUDE_DIR}" CACHE PATH "Eigen's headers, if not our own copy")
if(NOT EIGEN3_INCLUDE_DIR)
  set(EIGEN3_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/native/vendor/eigen)
  if(NOT EXISTS ${EIGEN3_INCLUDE_DIR}/version-${eigen_version})
    file(REMOVE_RECURSE ${EIGEN3_INCLUDE_DIR})
    vendor_eigen(${EIGEN3_INCLUDE_DIR})
  endif()
endif()

add_library(eigen INTERFACE)
target_include_directories(eigen SYSTEM INTERFACE ${EIGEN3_INCLUDE_DIR})
# Error bounds assume a correctly rounded square root, which EIGEN_FAST_MATH gives up.
target_compile_definitions(eigen INTERFACE EIGEN_DONT_PARALLELIZE EIGEN_MPL2_ONLY EIGEN_FAST_MATH=0)
