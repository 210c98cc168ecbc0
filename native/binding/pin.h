// Keeps an ArrayBuffer's memory alive while a job reads it. A reference to the buffer is not
// enough: transferring or detaching it moves the memory to another owner, who may free it.
#pragma once

#include <js_native_api_types.h>

#include <memory>

namespace exemplars {

// Returns null on a host other than Node, whose buffers cannot be pinned.
std::shared_ptr<const void> pinBuffer(napi_value arrayBuffer);

}  // namespace exemplars
