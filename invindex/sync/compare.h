#pragma once

#include <optional>

#include "bow/invindex/sync/folder_scan.h"

namespace bow {

/// How a generation differs from the disk.
struct Changes {
  struct ToRead {
    FoundFile file;
    std::optional<PhotoId> indexed;  ///< what the generation holds under that path
  };

  std::vector<ToRead> to_read;  ///< sorted by path
  std::vector<PhotoId> gone;    ///< ascending
  size_t unchanged = 0;
  size_t other_files = 0;  ///< that are no photos
  /// Photos that belong in the generation, are not in it, and cannot be reached.
  std::vector<std::string> out_of_reach;
  /// Indexed photos outside every folder that were looked for in vain.
  std::vector<std::string> missing;
};

/// `wanted` are photos that belong in the generation wherever they lie, unless they are known to be deleted.
Changes find_changes(const Snapshot& generation, const Scan& disk, const PathSet& wanted);

}  // namespace bow
