#pragma once

#include "bow/base/support/wording.h"
#include "bow/invindex/models.h"

namespace bow {

[[noreturn]] inline void throw_damaged_index(const fs::path& file, std::string_view cause) {
  throw DamagedIndex(fmt::format("{} is damaged: {}", file.string(), cause),
                     worded("run bow-build-index to repair the index"));
}

/// Throws DamagedIndex for a file of the index that is missing.
inline void require_present(const fs::path& file) {
  if (!fs::exists(file)) throw_damaged_index(file, "it is missing");
}

}  // namespace bow
