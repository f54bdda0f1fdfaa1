#include "bow/base/os/move_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "bow/base/io/bytes.h"
#include "bow/base/io/files.h"
#include "bow/base/os/file_status.h"
#include "bow/base/text.h"

namespace bow {
namespace {

constexpr size_t kPieceBytes = size_t{1} << 20;

[[noreturn]] void fail_to_move(const fs::path& from, const fs::path& to) {
  throw system_failure("move", fmt::format("{} to {}", from.string(), to.string()),
                       {errno, std::generic_category()});
}

/// Returns false, with `errno` set, if it fails.
bool rename_unless_taken(const fs::path& from, const fs::path& to) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  // NFS and some others do not know the flag. A link cannot overwrite either.
  return errno == EINVAL && ::link(from.c_str(), to.c_str()) == 0 && ::unlink(from.c_str()) == 0;
}

/// Whatever the other drive cannot keep is left out.
void copy_metadata(const File& from, const File& to) {
  constexpr size_t kMostAttributeBytes = 65536;
  std::string names(kMostAttributeBytes, '\0');
  names.resize(std::max<ssize_t>(0, ::flistxattr(from.handle(), names.data(), names.size())));
  std::string value(kMostAttributeBytes, '\0');
  for (const std::string& name : split(names, '\0')) {
    const ssize_t size = ::fgetxattr(from.handle(), name.c_str(), value.data(), value.size());
    if (size >= 0) ::fsetxattr(to.handle(), name.c_str(), value.data(), size, 0);
  }
  struct stat status {};
  if (::fstat(from.handle(), &status) != 0) return;
  [[maybe_unused]] const int owned = ::fchown(to.handle(), status.st_uid, status.st_gid);
  ::fchmod(to.handle(), status.st_mode & ACCESSPERMS);
  ::futimens(to.handle(), std::array{status.st_atim, status.st_mtim}.data());
}

void copy_durably(const fs::path& from, const fs::path& to) {
  const File source(from, O_RDONLY);
  const File copy(to, O_WRONLY | O_CREAT | O_EXCL);
  ::fchmod(copy.handle(), S_IRUSR | S_IWUSR);
  std::string piece(kPieceBytes, '\0');
  for (uint64_t offset = 0;;) {
    const size_t count = source.read_at(offset, piece);
    if (count == 0) break;
    copy.write_at(offset, std::string_view(piece).substr(0, count));
    offset += count;
  }
  copy_metadata(source, copy);
  copy.sync();
}

void move_across_drives(const fs::path& from, const fs::path& to) {
  const fs::path unfinished = unfinished_move(to);
  const uint64_t stamp = stamp_of(from);
  ::unlink(unfinished.c_str());
  try {
    copy_durably(from, unfinished);
    if (!have_same_bytes(from, unfinished) || stamp_of(from) != stamp)
      throw Error(fmt::format("{} changed while it was copied", from.string()));
    if (!rename_unless_taken(unfinished, to)) fail_to_move(from, to);
  } catch (const std::exception&) {
    ::unlink(unfinished.c_str());
    throw;
  }
  sync_parent(to);
  if (::unlink(from.c_str()) == 0) return;
  // The file stays where it was, so the copy is not needed.
  const int cause = errno;
  if (stamp_of(from) == stamp) ::unlink(to.c_str());
  errno = cause;
  fail_to_move(from, to);
}

}  // namespace

bool is_taken(const fs::path& path) {
  std::error_code error;
  return fs::symlink_status(path, error).type() != fs::file_type::not_found;
}

std::pair<uint64_t, uint64_t> device_and_inode(const fs::path& path) {
  struct stat status {};
  ::stat(path.c_str(), &status);
  return {status.st_dev, status.st_ino};
}

fs::path unfinished_move(const fs::path& to) {
  return to.parent_path() / fmt::format(".{:016x}{}", checksum(to.filename().native()), AtomicFile::kSuffix);
}

void move_file(const fs::path& from, const fs::path& to) {
  if (rename_unless_taken(from, to)) return;
  if (errno != EXDEV) fail_to_move(from, to);
  move_across_drives(from, to);
}

bool have_same_bytes(const fs::path& a, const fs::path& b) {
  const File first(a, O_RDONLY | O_NONBLOCK);
  const File second(b, O_RDONLY | O_NONBLOCK);
  if (first.size() != second.size()) return false;
  for (std::string own, other;; own.clear(), other.clear()) {
    first.read_up_to(own, kPieceBytes);
    second.read_up_to(other, kPieceBytes);
    if (own != other || own.empty()) return own == other;
  }
}

}  // namespace bow
