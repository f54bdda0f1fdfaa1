#pragma once

#include <optional>

#include "bow/invindex/sync/folder_scan.h"

namespace bow {

/// How a generation differs from the disk.
struct Changes {
  struct ToRead {
    FoundFile file;
    FileRow row;                         ///< that the file is to have
    std::optional<IndexedFile> indexed;  ///< what the generation holds under that path on this drive
    std::vector<IndexedFile> namesakes;  ///< and on drives that are unplugged
    bool named = false;                  ///< the user has named this very file
  };

  std::vector<ToRead> to_read;  ///< sorted by path
  std::vector<IndexedFile> gone;
  /// Missing from a folder that has no photos left. They count as unchanged, unless they turn up elsewhere.
  std::vector<IndexedFile> astray;
  RowChanges new_rows;             ///< of unchanged files that have another root now
  std::vector<FileId> superseded;  ///< by another entry with the same path and bytes
  size_t unchanged = 0;
  size_t other_files = 0;  ///< that are no photos
};

/// `indexed` are the files of the generation, sorted by path.
Changes find_changes(std::span<const IndexedFile> indexed, const Scan& disk);

}  // namespace bow
