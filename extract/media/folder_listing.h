#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "bow/base/io/paths.h"
#include "bow/base/monitor.h"
#include "bow/base/os/file_status.h"

namespace bow {

struct FoundFile : FileStatus {
  std::string path;
};

/// Caches of thumbnails and bins of deleted photos, which are read only if they are named.
bool is_hidden_folder(std::string_view name);

/// A folder that holds this is not read. It has the duplicates that were moved aside.
constexpr std::string_view kSetAsideMarker = ".bow-moves";

struct FolderListing {
  /// Regular files of every kind, sorted by path.
  std::vector<FoundFile> files;
  /// The folders that were read, with their inodes.
  std::vector<std::pair<uint64_t, std::string>> folders;
  /// Folders that were not read, with the reason. Hidden and skipped ones have none.
  std::vector<std::pair<std::string, std::string>> unread;
  /// Those of the folders that are mount points or links.
  PathSet drives;
  /// Folders that were not entered because they are read under another path, or lead back to a parent.
  PathSet aliases;
};

/// Reads folders recursively. It follows links, enters no folder twice, and leaves out hidden folders and
/// the files and folders in `skip`. All paths are absolute. Where a link leads to a folder that
/// `has_own_path`, that is read under it.
FolderListing list_folders(
    const PathSet& folders, const PathSet& skip, const Monitor& monitor,
    const std::function<bool(const std::string&)>& has_own_path = [](const std::string&) { return false; });

/// Tells the monitor of the folders that could not be read, and returns the files that may be photos.
std::vector<std::string> photos_in(const FolderListing& listing, const Monitor& monitor);

/// The files named, and the photos in the folders named, apart from those in the folder `skip`. Paths start
/// as they were given. Throws if a name does not exist, or there is no photo.
std::vector<std::string> list_photos(std::span<const std::string> names, const std::string& skip,
                                     const Monitor& monitor);

}  // namespace bow
