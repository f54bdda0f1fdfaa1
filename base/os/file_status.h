#pragma once

// What the system knows of a file besides its bytes.

#include <cstdint>
#include <string>

struct stat;

namespace bow {

struct FileStatus {
  uint64_t stamp = 0;  ///< changes whenever the contents may have; zero if the file cannot be reached
  uint64_t bytes = 0;
  uint64_t inode = 0;
};

FileStatus status_of(const struct stat& status);
FileStatus status_of(const std::string& path);
inline uint64_t stamp_of(const std::string& path) { return status_of(path).stamp; }

/// Throws an Error that names `path` unless it exists.
void require_exists(const std::string& path);

/// What stays the same when a file or folder is renamed, or its drive is mounted again. A part that the file
/// system cannot give is zero.
struct FileIdentity {
  uint64_t volume = 0;
  uint64_t inode = 0;
  uint64_t birth = 0;  ///< nanoseconds since 1970

  bool operator==(const FileIdentity&) const = default;

  /// Whether both are the same file. Without a birth time, `other` may also have been given the inode of this
  /// one after its deletion.
  bool is_same(const FileIdentity& other) const { return volume != 0 && *this == other; }
  /// Whether they are certainly different files. Volumes and inodes do not tell, since some file systems
  /// number them anew at each mount.
  bool is_other(const FileIdentity& other) const {
    return birth != 0 && other.birth != 0 && birth != other.birth;
  }
};

/// It follows links, and is all zeros for a path that cannot be reached.
FileIdentity identity_of(const std::string& path);

/// Whether the folder is a mount point or a link, and so can go away without its files being deleted.
bool is_drive(const std::string& folder);

/// A folder as it is reached through one mount.
struct MountedFolder {
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t mount = 0;
};

MountedFolder mounted_folder(const std::string& folder);

/// Tells whether two folders with the same device and inode are one folder seen through two mounts. The
/// subvolumes of btrfs over NFS share both numbers, but not their times.
bool have_same_times(const std::string& a, const std::string& b);

}  // namespace bow
