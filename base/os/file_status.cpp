#include "bow/base/os/file_status.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <mntent.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

#include <array>
#include <memory>

#include "bow/base/error.h"
#include "bow/base/io/bytes.h"
#include "bow/base/io/files.h"

namespace bow {
namespace {

/// All zeros if the path cannot be reached.
struct statx extended_status(const std::string& path, int flags = 0) {
  struct statx status {};
  if (::statx(AT_FDCWD, path.c_str(), flags, STATX_BASIC_STATS | STATX_BTIME | STATX_MNT_ID, &status) != 0)
    return {};
  return status;
}

dev_t device_of(const struct statx& status) { return makedev(status.stx_dev_major, status.stx_dev_minor); }

uint64_t nanoseconds(statx_timestamp time) {
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

/// The serial number of a FAT card and the like, as udev lists it. It is empty where there is no udev.
std::string uuid_of(dev_t device) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev/disk/by-uuid", error)) {
    struct stat status {};
    if (::stat(entry.path().c_str(), &status) == 0 && status.st_rdev == device)
      return entry.path().filename();
  }
  return "";
}

/// What is mounted where `path` lies, such as "server:/export".
std::string mount_source(const std::string& path) {
  const std::string real = real_path(path);
  const std::unique_ptr<FILE, decltype(&::endmntent)> table(::setmntent("/proc/self/mounts", "re"),
                                                            ::endmntent);
  std::string source;
  size_t deepest = 0;
  mntent entry{};
  std::array<char, 8192> buffer{};
  while (table && ::getmntent_r(table.get(), &entry, buffer.data(), buffer.size()) != nullptr) {
    const std::string_view point = entry.mnt_dir;
    if (point.size() < deepest || !is_under(real, point)) continue;
    deepest = point.size();
    source = entry.mnt_fsname;
  }
  return source;
}

uint64_t volume_of(const std::string& path, dev_t device) {
  // FAT, XFS and others give the device number as their id, which the next drive in that socket gets too.
  struct statvfs volume {};
  if (::statvfs(path.c_str(), &volume) == 0 && volume.f_fsid != 0 && volume.f_fsid != device)
    return volume.f_fsid;
  const std::string name = major(device) != 0 ? uuid_of(device) : mount_source(path);
  return name.empty() ? 0 : checksum(name);
}

}  // namespace

FileStatus status_of(const struct stat& status) {
  // The change time is in the stamp, because tools that edit a photo often restore its modification time.
  const std::array<int64_t, 5> facts = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                        status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  return {checksum(bytes_of(facts)) | 1, static_cast<uint64_t>(status.st_size), status.st_ino};
}

FileStatus status_of(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 ? status_of(status) : FileStatus();
}

void require_exists(const std::string& path) {
  if (stamp_of(path) == 0)
    throw Error(fmt::format("cannot read {}: {}", path, system_reason()), "check the path");
}

FileIdentity identity_of(const std::string& path) {
  const struct statx status = extended_status(path);
  if (status.stx_mask == 0) return {};
  return {volume_of(path, device_of(status)), status.stx_ino,
          (status.stx_mask & STATX_BTIME) != 0 ? nanoseconds(status.stx_btime) : 0};
}

bool is_drive(const std::string& folder) {
  const struct statx status = extended_status(folder, AT_SYMLINK_NOFOLLOW);
  if (status.stx_mask == 0) return false;
  // A bind mount has the device of its parent, and a subvolume of btrfs is no mount.
  return S_ISLNK(status.stx_mode) || (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0 ||
         device_of(extended_status(fs::path(folder).parent_path())) != device_of(status);
}

MountedFolder mounted_folder(const std::string& folder) {
  const struct statx status = extended_status(folder);
  return {device_of(status), status.stx_ino, status.stx_mnt_id};
}

bool have_same_times(const std::string& a, const std::string& b) {
  const auto times = [](const std::string& path) {
    const struct statx status = extended_status(path);
    return std::array{nanoseconds(status.stx_btime), nanoseconds(status.stx_ctime),
                      nanoseconds(status.stx_mtime)};
  };
  return times(a) == times(b);
}

}  // namespace bow
