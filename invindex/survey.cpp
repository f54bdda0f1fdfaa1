#include "bow/invindex/survey.h"

#include <algorithm>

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

bool holds_a_file(const std::vector<FoundFile>& files, const std::string& folder) {
  const std::string prefix = folder == "/" ? folder : folder + '/';
  auto at = std::partition_point(files.begin(), files.end(),
                                 [&](const FoundFile& file) { return file.path < prefix; });
  // A desktop leaves the like of .DS_Store even in a bare mount point.
  for (; at != files.end() && at->path.starts_with(prefix); ++at) {
    if (at->path[at->path.rfind('/') + 1] != '.') return true;
  }
  return false;
}

}  // namespace

bool Survey::vouches_for(std::string_view path) const {
  return nearest_cover(read, path) > nearest_cover(unread, path);
}

std::string index_path(const std::string& name, std::span<const std::string> folders) {
  std::string path = absolute_path(name);
  const bool known =
      std::any_of(folders.begin(), folders.end(), [&](const auto& folder) { return is_under(path, folder); });
  return known ? path : real_path(name);
}

Survey survey(Writer& writer, std::span<const std::string> photos, const Monitor& monitor) {
  const Models& models = writer.models();
  const std::vector<std::string> remembered(writer.folders.begin(), writer.folders.end());
  Survey result;
  for (const std::string& name : photos) {
    require_exists(name);
    const std::string path = index_path(name, remembered);
    writer.excluded.erase(path);
    (fs::is_directory(path) ? result.read : result.named).insert(path);
  }
  result.everything = photos.empty() || writer.found_damage();
  if (result.everything) result.read.insert(remembered.begin(), remembered.end());
  if (photos.empty() && remembered.empty()) {
    // An index of photos named one by one has no folder, and then the current one is no better a guess than
    // any.
    const bool empty =
        writer.lost.empty() && (writer.generations.empty() || writer.generations[0].size() == 0);
    for (const std::string& folder : starting_folders(models)) {
      if (empty && !covers(writer.excluded, folder)) result.read.insert(folder);
    }
  }

  PathSet skip = writer.excluded;
  skip.insert(models.root().string());
  const auto keep_top_folders = [&](PathSet& folders) {
    const PathSet all = folders;
    std::erase_if(folders, [&](const std::string& folder) { return reaches(all, skip, folder); });
  };
  keep_top_folders(result.read);
  writer.folders.insert(result.read.begin(), result.read.end());
  writer.folders.erase(models.root().string());
  keep_top_folders(writer.folders);
  if (result.everything && fs::exists(models.uploads())) result.read.insert(models.uploads().string());

  FolderScan scan = scan_folders(result.read, skip, monitor);
  result.files = std::move(scan.files);
  for (auto& [path, reason] : scan.unread) {
    if (!reason.empty() || !result.read.contains(path)) result.unread.insert(path);
    if (!reason.empty()) result.unreachable.emplace_back(std::move(path), std::move(reason));
  }
  // A drive that is unplugged leaves nothing, or an empty folder.
  PathSet drives = writer.mounts;
  drives.insert(remembered.begin(), remembered.end());
  for (const std::string& drive : drives) {
    if (!result.vouches_for(drive) || holds_a_file(result.files, drive)) continue;
    result.unread.insert(drive);
    result.unreachable.emplace_back(drive, stamp_of(drive) == 0 ? "it is missing" : "it is empty");
  }
  std::erase_if(writer.mounts, [&](const std::string& mount) { return result.vouches_for(mount); });
  writer.mounts.insert(scan.mounts.begin(), scan.mounts.end());

  for (const std::string& path : result.named) result.files.push_back({path, stamp_of(path)});
  const auto by_path = [](const FoundFile& a, const FoundFile& b) { return a.path < b.path; };
  std::inplace_merge(result.files.begin(), result.files.end() - std::ssize(result.named), result.files.end(),
                     by_path);
  const auto same_path = [](const FoundFile& a, const FoundFile& b) { return a.path == b.path; };
  result.files.erase(std::unique(result.files.begin(), result.files.end(), same_path), result.files.end());
  return result;
}

}  // namespace bow
