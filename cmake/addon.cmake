# add_addon(name sources...) builds <name>.node. cmake-js supplies the CMAKE_JS_* variables.

if(MSVC AND CMAKE_JS_NODELIB_DEF)
  execute_process(
    COMMAND ${CMAKE_AR} /def:${CMAKE_JS_NODELIB_DEF} /out:${CMAKE_JS_NODELIB_TARGET}
            ${CMAKE_STATIC_LINKER_FLAGS}
    COMMAND_ERROR_IS_FATAL ANY)
elseif(WIN32)
  include(cmake/windows_imports.cmake)
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" has_static_runtime)

function(add_addon name)
  add_library(${name} SHARED ${ARGN} ${CMAKE_JS_SRC} ${host_imports})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ".node"
    RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/Release>)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/native)
  target_include_directories(${name} SYSTEM PRIVATE ${CMAKE_JS_INC})
  target_link_libraries(${name} PRIVATE ${CMAKE_JS_LIB} ${CMAKE_DL_LIBS} Threads::Threads)
  target_compile_definitions(${name} PRIVATE
    NAPI_VERSION=8
    NODE_ADDON_API_CPP_EXCEPTIONS_ALL
    NAPI_CPP_EXCEPTIONS
    NODE_ADDON_API_DISABLE_DEPRECATED
    # A terminated worker cannot be thrown into; without this the process aborts.
    NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
  if(APPLE)
    target_link_options(${name} PRIVATE -undefined dynamic_lookup LINKER:-dead_strip)
  elseif(MINGW)
    target_compile_definitions(${name} PRIVATE "NAPI_EXTERN=__declspec(dllimport)")
  elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # It finds libgomp beside itself, and carries a private C++ runtime, which may be newer than Node's.
    set_target_properties(${name} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
    target_link_options(${name} PRIVATE
      LINKER:--gc-sections,--as-needed,--version-script,${PROJECT_SOURCE_DIR}/cmake/exports.map)
    if(has_static_runtime AND NOT EXEMPLARS_SANITIZE)
      target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
  endif()
endfunction()
