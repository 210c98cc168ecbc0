#pragma once

#include <memory>

#include "spaces/space.h"
#include "spaces/tiles.h"

namespace exemplars::tiles {

// Tiles from panels for an ItemSpace, and from distance rows for any other. One sweep at a time.
// It borrows the space.
std::unique_ptr<TileSource> createTileSource(Context& context, const Space& space);

}  // namespace exemplars::tiles
