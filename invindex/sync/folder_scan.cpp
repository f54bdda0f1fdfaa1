#include "bow/invindex/sync/folder_scan.h"

#include <algorithm>

#include "bow/extract/formats/photo_file.h"
#include "bow/invindex/training.h"

namespace bow {
namespace {

/// Whether reading `folders` gets to `path`.
bool reaches(const PathSet& folders, const PathSet& skip, fs::path path) {
  while (path.has_relative_path() && !is_hidden_folder(path.filename().native())) {
    path = path.parent_path();
    if (skip.contains(path.native())) return false;
    if (folders.contains(path.native())) return true;
  }
  return false;
}

bool holds_a_photo(const std::vector<FoundFile>& files, const std::string& folder) {
  const std::string prefix = folder == "/" ? folder : folder + '/';
  auto at = std::partition_point(files.begin(), files.end(),
                                 [&](const FoundFile& file) { return file.path < prefix; });
  // Even a bare mount point may hold the like of .DS_Store, or a note that says NOT_MOUNTED.
  for (; at != files.end() && at->path.starts_with(prefix); ++at) {
    if (may_be_photo(at->path)) return true;
  }
  return false;
}

bool holds_only_uploads(const Writer& writer) {
  const Snapshot& index = writer.generations[0];
  const std::vector<PhotoId> photos = index.photos();
  const std::string uploads = writer.models().uploads().string();
  return std::all_of(photos.begin(), photos.end(),
                     [&](PhotoId photo) { return is_under(index.path(photo), uploads); });
}

}  // namespace

bool Scan::shows_deleted(std::string_view path) const {
  return nearest_cover(read, path) > nearest_cover(unread, path);
}

std::string index_path(const std::string& name, const Writer& writer) {
  std::vector<std::string> folders(writer.folders.begin(), writer.folders.end());
  folders.push_back(writer.models().uploads().string());
  return index_path(name, folders);
}

PathSet spellings_of(const std::string& name, const Writer& writer) {
  PathSet paths = {index_path(name, writer)};
  if (fs::is_symlink(absolute_path(name))) return paths;
  const std::string real = *paths.insert(real_path(name)).first;
  for (const std::string& link : writer.mounts) {
    const std::string target = real_path(link);
    if (is_under(real, target)) paths.insert(link + real.substr(target.size()));
    if (target != link && is_under(target, real)) paths.insert(link);
  }
  return paths;
}

Scan scan_folders(Writer& writer, std::span<const std::string> photos, const Monitor& monitor) {
  const Models& models = writer.models();
  const std::vector<std::string> remembered(writer.folders.begin(), writer.folders.end());
  Scan result;
  for (const std::string& name : photos) {
    require_exists(name);
    for (const std::string& path : spellings_of(name, writer)) writer.excluded.erase(path);
    writer.excluded.erase(real_path(name));
  }
  PathSet skip = writer.excluded;
  skip.insert(models.root().string());
  const auto is_remembered = [&](const std::string& path) {
    return writer.folders.contains(path) || reaches(writer.folders, skip, path);
  };
  for (const std::string& name : photos) {
    // A photo goes by its own path where it has one.
    const std::string real = real_path(name);
    const std::string path = is_remembered(real) ? real : index_path(name, writer);
    (fs::is_directory(path) ? result.read : result.named).insert(path);
  }
  result.everything = photos.empty() || writer.found_damage();
  if (result.everything) result.read.insert(remembered.begin(), remembered.end());
  // An index of photos named one by one has no folder, and gains none by being brought up to date.
  if (photos.empty() && remembered.empty() && writer.lost.empty() && holds_only_uploads(writer)) {
    for (const std::string& folder : starting_folders(models)) {
      if (!covers(writer.excluded, folder)) result.read.insert(folder);
    }
  }

  const auto keep_top_folders = [&](PathSet& folders) {
    const PathSet all = folders;
    std::erase_if(folders, [&](const std::string& folder) { return reaches(all, skip, folder); });
  };
  keep_top_folders(result.read);
  writer.folders.insert(result.read.begin(), result.read.end());
  writer.folders.erase(models.root().string());
  keep_top_folders(writer.folders);
  // Photos that were indexed through a link move to their own folder, once that is read.
  for (const std::string& link : writer.mounts) {
    if (!covers(result.read, link) && covers(result.read, real_path(link))) result.read.insert(link);
  }
  if (result.everything && fs::exists(models.uploads())) result.read.insert(models.uploads().string());

  FolderListing scan = list_folders(result.read, skip, monitor, is_remembered);
  result.files = std::move(scan.files);
  for (auto& [path, reason] : scan.unread) {
    if (!reason.empty() || !result.read.contains(path)) result.unread.insert(path);
    if (!reason.empty()) result.unreachable.emplace_back(std::move(path), std::move(reason));
  }
  // A drive that is unplugged leaves nothing, or an empty folder.
  PathSet drives = writer.mounts;
  drives.insert(remembered.begin(), remembered.end());
  for (const std::string& drive : drives) {
    if (!result.shows_deleted(drive) || covers(scan.aliases, drive) || holds_a_photo(result.files, drive))
      continue;
    result.unread.insert(drive);
    result.unreachable.emplace_back(drive, stamp_of(drive) == 0 ? "it is missing" : "it has no photos");
  }
  std::erase_if(writer.mounts, [&](const std::string& mount) { return result.shows_deleted(mount); });
  writer.mounts.insert(scan.mounts.begin(), scan.mounts.end());
  // A top folder that has become part of a larger one may still be unplugged by itself.
  for (const std::string& folder : remembered) {
    if (!writer.folders.contains(folder) && !result.shows_deleted(folder)) writer.mounts.insert(folder);
  }

  for (const std::string& path : result.named) result.files.push_back({path, stamp_of(path)});
  const auto by_path = [](const FoundFile& a, const FoundFile& b) { return a.path < b.path; };
  std::inplace_merge(result.files.begin(), result.files.end() - std::ssize(result.named), result.files.end(),
                     by_path);
  const auto same_path = [](const FoundFile& a, const FoundFile& b) { return a.path == b.path; };
  result.files.erase(std::unique(result.files.begin(), result.files.end(), same_path), result.files.end());
  return result;
}

}  // namespace bow
