#pragma once

#include "binding/medoid.h"

namespace exemplars {

// Reads the items of a caller's `distance`, and chooses the cache that suits the call.
SpaceMaker readCallbackSpace(const Arguments& in);

}  // namespace exemplars
