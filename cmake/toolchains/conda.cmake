# conda-forge's GCC, which links against an old glibc, so that the binaries run on any newer one.
# CONDA_PREFIX is the environment, and CONDA_PROCESSOR is x86_64 or aarch64.

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CONDA_PREFIX CONDA_PROCESSOR)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${CONDA_PROCESSOR})
set(CMAKE_CXX_COMPILER ${CONDA_PREFIX}/bin/${CONDA_PROCESSOR}-conda-linux-gnu-g++)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -s)
