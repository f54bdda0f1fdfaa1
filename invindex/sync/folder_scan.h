#pragma once

#include "bow/invindex/sync/drives.h"

namespace bow {

/// The files of `sorted` that have this path: at most one for each drive.
std::span<const IndexedFile> files_at(std::span<const IndexedFile> sorted, const std::string& path);

struct ScanRequest {
  /// Files and folders as the user named them. Without any, the remembered folders are read.
  std::span<const std::string> names = {};
  bool all_folders = false;  ///< the remembered folders are read in any case
  bool all_indexed = false;  ///< every indexed file is looked for in any case
  /// Whether an index of uploads alone takes in the starting folders, as a new one does.
  bool starts_beside_uploads = false;
  PathSet further_files = {};  ///< are looked for too, unless they are kept out
};

/// What lies on the disk, in the places that an update looks at.
struct Scan {
  /// Whether the scan read the folder that holds `path`. If so, a file that it did not find there is gone.
  bool has_read(std::string_view path) const {
    return nearest_cover(read, path) > nearest_cover(unread, path);
  }
  /// The same for an indexed file, whose drive must be plugged in too.
  bool would_have_found(const IndexedFile& file) const {
    return drives.can_reach(file) && has_read(file.path);
  }
  const FoundFile* find(const std::string& path) const;

  Places places;  ///< what the index is to remember from now on
  Drives drives;
  std::vector<FoundFile> files;  ///< sorted by path
  PathSet named;                 ///< those of the files that the user named one by one
  PathSet read;
  PathSet unread;   ///< within `read`
  PathSet emptied;  ///< those of `unread` that are there, but have no photos
  /// Why a folder is out of reach, for those where the user would want to know.
  std::map<std::string, std::string> unreachable;
  std::map<std::string, std::string> moved_exclusions;  ///< from and to
  bool all_indexed = false;                             ///< every indexed file was looked for
};

/// Reads the disk and changes nothing. `indexed` are the files of the index, sorted by path.
Scan scan_folders(const Models& models, const Places& places, std::span<const IndexedFile> indexed,
                  const ScanRequest& request, const Monitor& monitor);

}  // namespace bow
