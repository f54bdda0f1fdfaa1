#pragma once

#include "bow/base/monitor.h"
#include "bow/search/colmap/database.h"

namespace bow::colmap {

/// Matches and verifies the pairs of the images that are not paired yet. `top` is ColmapOptions::top.
void pair_images(const std::string& folder, size_t top, Database& database, const Monitor& monitor);

/// For each image, the same number as for all that verified pairs connect it to.
std::map<ImageId, ImageId> connected_parts(const StoredImages& images,
                                           const std::map<ImagePair, bool>& pairs);

}  // namespace bow::colmap
