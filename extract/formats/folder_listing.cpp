#include "bow/extract/formats/folder_listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <array>
#include <memory>

#include "bow/base/io/bytes.h"
#include "bow/base/io/files.h"
#include "bow/base/parallel.h"
#include "bow/extract/formats/photo_file.h"

namespace bow {
namespace {

/// The change time is in it, because tools that edit a photo often restore its modification time.
uint64_t stamp_from(const struct stat& status) {
  const std::array<int64_t, 5> facts = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                        status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  return checksum(bytes_of(facts)) | 1;
}

dev_t device_of(const struct statx& status) { return makedev(status.stx_dev_major, status.stx_dev_minor); }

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
      listing.files.push_back({std::move(path), stamp_from(status)});
    } else if (S_ISDIR(status.st_mode) && is_hidden_folder(name)) {
      listing.unread.emplace_back(std::move(path), "");
    } else if (S_ISDIR(status.st_mode)) {
      (link ? listing.links : listing.folders).push_back(std::move(path));
    }
  }
  if (errno != 0) listing.unread.emplace_back(folder, system_reason());
  return listing;
}

/// Asks the kernel too, since a bind mount has the device of its parent.
bool is_mount_point(const std::string& folder, const struct statx& status) {
  struct stat parent {};
  return (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0 ||
         (::stat((folder + "/..").c_str(), &parent) == 0 && parent.st_dev != device_of(status));
}

/// Following a link such as `..` would read all the neighbours of the folder that was named.
bool leads_to_a_parent(const fs::path& link) {
  return is_under(real_path(link.parent_path()), real_path(link));
}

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
  FolderListing scan;
  std::set<std::pair<dev_t, ino_t>> entered;
  std::vector<std::string> links;
  const auto enter = [&](const std::string& folder) {
    struct statx status {};
    if (::statx(AT_FDCWD, folder.c_str(), 0, STATX_INO, &status) != 0) return true;  // listing it tells why
    const bool link = fs::is_symlink(folder);
    const std::pair inode(device_of(status), status.stx_ino);
    const bool leads_back = entered.contains(inode) || (link && leads_to_a_parent(folder));
    if (leads_back || (link && has_own_path(real_path(folder)))) {
      if (!leads_back) links.push_back(real_path(folder));
      scan.aliases.insert(folder);
      return false;
    }
    entered.insert(inode);
    if (link || is_mount_point(folder, status)) scan.mounts.insert(folder);
    return true;
  };
  for (const std::string& path : skip) {
    std::error_code error;
    // No link leads into a skipped folder, but to skip a link is not to skip where it leads.
    if (!folders.contains(path) && fs::is_directory(fs::symlink_status(path, error))) enter(path);
  }
  scan = {};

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
      move_to_end(listing.files, scan.files);
      move_to_end(listing.folders, level);
      move_to_end(listing.links, links);
      move_to_end(listing.unread, scan.unread);
    }
  }
  std::sort(scan.files.begin(), scan.files.end(),
            [](const auto& a, const auto& b) { return a.path < b.path; });
  return scan;
}

uint64_t stamp_of(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? stamp_from(status) : 0;
}

void require_exists(const std::string& path) {
  if (stamp_of(path) == 0)
    throw Error(fmt::format("cannot read {}: {}", path, system_reason()), "check the path");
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
    const FolderListing scan = list_folders({folder}, {real_path(skip)}, monitor);
    for (const auto& [path, reason] : scan.unread) {
      if (!reason.empty()) monitor.skipped(path, reason);
    }
    for (const FoundFile& file : scan.files) {
      if (!may_be_photo(file.path)) continue;
      photos.push_back((fs::path(name) / fs::path(file.path).lexically_relative(folder)).string());
    }
  }
  if (photos.empty()) {
    throw Error(fmt::format("there are no photos in {}", fmt::join(names, ", ")),
                "name a folder that holds some");
  }
  return photos;
}

}  // namespace bow
