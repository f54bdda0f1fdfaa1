#pragma once

#include <string_view>

#include "bow/base/io/paths.h"

namespace bow {

struct MappedRange;

/// A whole file in read-only memory. It stays readable after the file is deleted or replaced.
///
/// If the file is shortened, or vanishes from a network disk, a read would kill the process with SIGBUS. Here
/// it yields zeros instead, so whoever has read the bytes must call require_intact() before trusting the
/// result.
class MappedFile {
 public:
  explicit MappedFile(fs::path path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  const fs::path& path() const { return path_; }
  std::string_view bytes() const { return bytes_; }

  /// Whether every byte that has been read was the file's. Once false, it stays so.
  bool is_intact() const;
  /// Throws BusyError unless it is intact.
  void require_intact() const;

 private:
  fs::path path_;
  uint64_t inode_ = 0;
  std::string_view bytes_;
  MappedRange* range_ = nullptr;
};

/// Returns `read(bytes)` for the bytes of a file, unless the file is shortened meanwhile.
template <class Read>
auto read_mapped(const fs::path& path, const Read& read) {
  const MappedFile file(path);
  auto result = read(file.bytes());
  file.require_intact();
  return result;
}

}  // namespace bow
