#pragma once

#include "bow/search/colmap/database.h"

namespace bow::colmap {

std::unique_ptr<Database> open_sqlite_database(const fs::path& absolute, const fs::path& name,
                                               const std::string& settings);

}  // namespace bow::colmap
