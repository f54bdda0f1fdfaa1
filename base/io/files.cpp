#include "bow/base/io/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bow/base/error.h"
#include "bow/base/support/random.h"

namespace bow {
namespace {

fs::path temporary_beside(const fs::path& path) {
  return path.parent_path() / fmt::format(".{:016x}{}", random_id(), AtomicFile::kSuffix);
}

}  // namespace

std::string system_reason() { return std::generic_category().message(errno); }

File::File(fs::path path, int flags)
    : path_(std::move(path)), handle_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (handle_ < 0) fail((flags & O_CREAT) != 0 ? "write" : "read");
}

File::~File() { ::close(handle_); }

void File::fail(std::string_view action) const {
  const std::error_code error(errno, std::generic_category());
  const bool temporary = path_.native().ends_with(AtomicFile::kSuffix);
  const std::string what = temporary ? "in " + absolute_path(path_ / "..") : path_.string();
  throw system_failure(action, what, error);
}

uint64_t File::size() const {
  struct stat status {};
  if (::fstat(handle_, &status) != 0) fail("read");
  return static_cast<uint64_t>(status.st_size);
}

void File::read_up_to(std::string& bytes, size_t limit) const {
  size_t filled = bytes.size();
  bytes.resize(std::max<size_t>(filled, std::min<size_t>(limit, size() + 1)));
  while (filled < limit) {
    if (filled == bytes.size()) bytes.resize(std::min(limit, 2 * filled + 4096));
    const ssize_t count = ::read(handle_, bytes.data() + filled, bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail("read");
    if (count > 0) filled += static_cast<size_t>(count);
  }
  bytes.resize(filled);
}

size_t File::read_at(uint64_t offset, std::span<char> buffer) const {
  while (true) {
    const ssize_t count = ::pread(handle_, buffer.data(), buffer.size(), static_cast<off_t>(offset));
    if (count >= 0) return static_cast<size_t>(count);
    if (errno != EINTR) fail("read");
  }
}

void File::write_at(uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pwrite(handle_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("write");
    bytes.remove_prefix(static_cast<size_t>(count));
    offset += static_cast<uint64_t>(count);
  }
}

void File::sync() const {
  // Some network file systems cannot sync a folder.
  if (::fsync(handle_) != 0 && errno != EINVAL) fail("write");
}

void File::lock() const {
  while (::flock(handle_, LOCK_EX) != 0) {
    if (errno != EINTR) fail("lock");
  }
}

bool File::try_lock() const {
  if (::flock(handle_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) fail("lock");
  return false;
}

void sync_parent(const fs::path& path) { File(fs::absolute(path).parent_path(), O_RDONLY).sync(); }

AtomicFile::AtomicFile(fs::path path)
    : path_(std::move(path)),
      temporary_(temporary_beside(path_)),
      file_(temporary_, O_WRONLY | O_CREAT | O_EXCL) {}

AtomicFile::~AtomicFile() { ::unlink(temporary_.c_str()); }

void AtomicFile::commit() {
  file_.sync();
  if (::rename(temporary_.c_str(), path_.c_str()) != 0) {
    throw Error(fmt::format("cannot write {}: {}", path_.string(), system_reason()));
  }
  sync_parent(path_);
}

std::string read_file(const fs::path& path, size_t limit) {
  const File file(path, O_RDONLY);
  std::string bytes;
  if (file.size() <= limit) {
    file.read_up_to(bytes, limit + 1);
    if (bytes.size() <= limit) return bytes;
  }
  throw Error(fmt::format("{} is larger than the limit of {} MB", path.string(), limit >> 20));
}

void write_atomically(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write_at(0, bytes);
  file.commit();
}

void make_folder(const fs::path& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) sync_parent(absolute_path(path));
  if (error) throw system_failure("create the folder", path.string(), error);
}

}  // namespace bow
