#pragma once

// A sheet, a map or a long screenshot loses its small pictures when it is reduced as a photo is. So it is
// also analysed in overlapping tiles.

#include "bow/extract/decode.h"

namespace bow {

/// In pixels of the full-size picture. An ordinary photo has none.
std::vector<Rect> tiles_of(const PictureHeader& picture);

/// Tiles of at most `side` pixels each way that cover a picture, row after row. Neighbours overlap by a sixth
/// or more.
std::vector<Rect> cover_with_tiles(Size picture, int side);

}  // namespace bow
