# Sets `host_imports`, a source file that resolves Node-API in whichever program loads the addon.
# An import library would name node.exe, and so fail in Electron, Bun or a renamed Node. With MSVC,
# cmake-js supplies a delay-load hook instead.

file(STRINGS ${PROJECT_SOURCE_DIR}/node_modules/node-api-headers/def/node_api.def functions
  REGEX "^(napi|node_api)_")
foreach(name IN LISTS functions)
  string(APPEND definitions "FARPROC __imp_${name} = GetProcAddress(host, \"${name}\");\n")
endforeach()

set(host_imports ${PROJECT_BINARY_DIR}/generated/host_imports.cpp)
file(CONFIGURE OUTPUT ${host_imports} CONTENT [[
#include <windows.h>
static const HMODULE host = GetModuleHandleW(nullptr);
extern "C" {
${definitions}}
]])
