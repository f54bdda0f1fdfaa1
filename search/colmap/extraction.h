#pragma once

#include "bow/search/colmap.h"
#include "bow/search/colmap/database.h"

namespace bow::colmap {

/// Puts the new and the changed ones of `files`, which lie in `folder`, into the database. It counts them in
/// `report`.
void extract_images(const std::string& folder, std::span<const std::string> files,
                    const ColmapOptions& options, Database& database, ColmapReport& report,
                    const Monitor& monitor);

}  // namespace bow::colmap
