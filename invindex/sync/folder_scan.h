#pragma once

#include "bow/invindex/write/writer.h"

namespace bow {

/// What lies on the disk, in the places that an update looks at.
struct Scan {
  /// Whether a photo that was not found is known to have been deleted: the nearest of the folders around
  /// it was read.
  bool shows_deleted(std::string_view path) const;

  std::vector<FoundFile> files;  ///< sorted by path
  PathSet named;                 ///< files that the user named one by one
  PathSet read;
  PathSet unread;  ///< within `read`
  /// Why a folder is out of reach, for those where the user would want to know.
  std::vector<std::pair<std::string, std::string>> unreachable;
  /// Whether indexed photos outside the folders are looked at too.
  bool everything = false;
};

/// With the folders that a build reads: the writer's and the uploads.
std::string index_path(const std::string& name, const Writer& writer);

/// Every path that the index may know a file or folder by. A link stands for itself alone.
PathSet spellings_of(const std::string& name, const Writer& writer);

/// Reads the files and folders named, and has the writer remember the folders. Given none, or after damage,
/// it reads the remembered ones.
Scan scan_folders(Writer& writer, std::span<const std::string> photos, const Monitor& monitor);

}  // namespace bow
