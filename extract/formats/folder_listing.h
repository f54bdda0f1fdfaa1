#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "bow/base/io/paths.h"
#include "bow/base/monitor.h"

namespace bow {

struct FoundFile {
  std::string path;
  uint64_t stamp = 0;  ///< changes whenever the contents may have
};

/// Caches of thumbnails and bins of deleted photos, which are read only if they are named.
bool is_hidden_folder(std::string_view name);

struct FolderListing {
  /// Regular files of every kind, sorted by path.
  std::vector<FoundFile> files;
  /// Folders that were not read, with the reason. Hidden and skipped ones have none.
  std::vector<std::pair<std::string, std::string>> unread;
  /// Folders that are another device or a link, and so may go away without their photos being deleted.
  PathSet mounts;
  /// Folders that were not entered because they are read under another path, or lead back to a parent.
  PathSet aliases;
};

/// Reads folders recursively. It follows links, enters no folder twice, and leaves out hidden folders and
/// the files and folders in `skip`. All paths are absolute. Where a link leads to a folder that
/// `has_own_path`, that is read under it.
FolderListing list_folders(
    const PathSet& folders, const PathSet& skip, const Monitor& monitor,
    const std::function<bool(const std::string&)>& has_own_path = [](const std::string&) { return false; });

/// The stamp of a file, or zero if it cannot be reached.
uint64_t stamp_of(const std::string& path);

/// The files named, and the photos in the folders named, apart from those in the folder `skip`. Paths start
/// as they were given. Throws if a name does not exist, or there is no photo.
std::vector<std::string> list_photos(std::span<const std::string> names, const std::string& skip,
                                     const Monitor& monitor);

/// Throws an Error that names `path` unless it exists.
void require_exists(const std::string& path);

}  // namespace bow
