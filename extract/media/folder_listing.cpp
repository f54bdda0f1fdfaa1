#include "bow/extract/media/folder_listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <memory>

#include "bow/base/io/files.h"
#include "bow/base/parallel.h"
#include "bow/extract/media/file_kind.h"

namespace bow {
namespace {

struct Listing {
  std::vector<FoundFile> files;
  std::vector<std::string> folders;
  std::vector<std::string> links;  ///< to folders
  std::vector<std::pair<std::string, std::string>> unread;
};

Listing list_folder(const std::string& folder, const PathSet& skip) {
  Listing listing;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(folder.c_str()), ::closedir);
  const std::string prefix = folder == "/" ? folder : folder + '/';
  while (stream) {
    errno = 0;
    const dirent* entry = ::readdir(stream.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name == kSetAsideMarker) return {{}, {}, {}, {{folder, ""}}};
    if (name == "." || name == ".." || name.starts_with("._")) continue;  // macOS keeps metadata in ._NAME
    if (name.starts_with('.') && name.ends_with(AtomicFile::kSuffix)) continue;  // an unfinished upload
    std::string path = prefix;
    path += name;
    if (skip.contains(path)) {
      listing.unread.emplace_back(std::move(path), "");
      continue;
    }
    struct stat status {};
    const int handle = ::dirfd(stream.get());
    bool reached = ::fstatat(handle, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    const bool link = reached && S_ISLNK(status.st_mode);
    if (link) reached = ::fstatat(handle, entry->d_name, &status, 0) == 0;
    if (!reached) {
      listing.unread.emplace_back(std::move(path),
                                  (link ? "its link leads nowhere: " : "") + system_reason());
    } else if (S_ISREG(status.st_mode)) {
      listing.files.push_back({status_of(status), std::move(path)});
    } else if (S_ISDIR(status.st_mode) && is_hidden_folder(name)) {
      listing.unread.emplace_back(std::move(path), "");
    } else if (S_ISDIR(status.st_mode)) {
      (link ? listing.links : listing.folders).push_back(std::move(path));
    }
  }
  if (errno != 0) listing.unread.emplace_back(folder, system_reason());
  return listing;
}

/// Following a link such as `..` would read all the neighbours of the folder that was named.
bool leads_to_a_parent(const fs::path& link) {
  return is_under(real_path(link.parent_path()), real_path(link));
}

/// The folders that have been entered. A folder has a second path only through a link or a second mount, so
/// an inode number alone never makes two folders one.
class VisitedFolders {
 public:
  bool contains(const std::string& folder, MountedFolder here) const {
    const auto [first, last] = by_inode_.equal_range({here.device, here.inode});
    return std::any_of(first, last, [&](const auto& entry) {
      const Visit& visit = entry.second;
      return visit.mount == here.mount ? real_path(visit.path) == real_path(folder)
                                       : have_same_times(visit.path, folder);
    });
  }

  void insert(const std::string& folder, MountedFolder here) {
    by_inode_.insert({{here.device, here.inode}, {here.mount, folder}});
  }

 private:
  struct Visit {
    uint64_t mount;
    std::string path;
  };

  std::multimap<std::pair<uint64_t, uint64_t>, Visit> by_inode_;
};

template <class T>
void move_to_end(std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

bool is_hidden_folder(std::string_view name) {
  return name.starts_with('.') || name == "@eaDir" || name == "#recycle" || name == "$RECYCLE.BIN";
}

FolderListing list_folders(const PathSet& folders, const PathSet& skip, const Monitor& monitor,
                           const std::function<bool(const std::string&)>& has_own_path) {
  FolderListing found;
  VisitedFolders entered;
  std::vector<std::string> links;
  const auto enter = [&](const std::string& folder) {
    const MountedFolder here = mounted_folder(folder);
    if (here.inode == 0) return true;  // listing it tells why
    const bool link = fs::is_symlink(folder);

    const bool leads_back = entered.contains(folder, here) || (link && leads_to_a_parent(folder));
    if (leads_back || (link && has_own_path(real_path(folder)))) {
      if (!leads_back) links.push_back(real_path(folder));
      found.aliases.insert(folder);
      return false;
    }
    entered.insert(folder, here);
    found.folders.emplace_back(here.inode, folder);
    if (is_drive(folder)) found.drives.insert(folder);
    return true;
  };
  for (const std::string& path : skip) {
    std::error_code error;
    // No link leads into a skipped folder, but to skip a link is not to skip where it leads.
    if (!folders.contains(path) && fs::is_directory(fs::symlink_status(path, error))) enter(path);
  }
  found = {};

  std::vector<std::string> level(folders.begin(), folders.end());
  while (!level.empty() || !links.empty()) {
    monitor.throw_if_cancelled();
    // Links wait until no real folder is left, so that a photo goes by its own path where it has one.
    if (level.empty()) level.swap(links);
    std::sort(level.begin(), level.end());
    std::erase_if(level, [&](const std::string& folder) { return !enter(folder); });
    std::vector<Listing> listings(level.size());
    parallel_for(level.size(), [&](size_t i) { listings[i] = list_folder(level[i], skip); });
    level.clear();
    for (Listing& listing : listings) {
      move_to_end(listing.files, found.files);
      move_to_end(listing.folders, level);
      move_to_end(listing.links, links);
      move_to_end(listing.unread, found.unread);
    }
  }
  std::sort(found.files.begin(), found.files.end(),
            [](const auto& a, const auto& b) { return a.path < b.path; });
  return found;
}

std::vector<std::string> photos_in(const FolderListing& listing, const Monitor& monitor) {
  for (const auto& [path, reason] : listing.unread) {
    if (!reason.empty()) monitor.skipped(path, reason);
  }
  std::vector<std::string> photos;
  for (const FoundFile& file : listing.files) {
    if (may_hold_pictures(file.path)) photos.push_back(file.path);
  }
  return photos;
}

std::vector<std::string> list_photos(std::span<const std::string> names, const std::string& skip,
                                     const Monitor& monitor) {
  std::vector<std::string> photos;
  for (const std::string& name : names) {
    require_exists(name);
    if (!fs::is_directory(name)) {
      photos.push_back(name);
      continue;
    }
    const std::string folder = real_path(name);
    for (const fs::path photo : photos_in(list_folders({folder}, {real_path(skip)}, monitor), monitor))
      photos.push_back(fs::path(name) / photo.lexically_relative(folder));
  }
  if (photos.empty()) {
    throw Error(fmt::format("there are no photos in {}", fmt::join(names, ", ")),
                "name a folder that holds some");
  }
  return photos;
}

}  // namespace bow
