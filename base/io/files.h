#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "bow/base/error.h"
#include "bow/base/io/paths.h"

namespace bow {

/// The system's words for `errno`.
std::string system_reason();

/// An open file or folder. Failures throw an Error that names it.
class File {
 public:
  /// `flags` are those of open(2).
  File(fs::path path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int handle() const { return handle_; }
  uint64_t size() const;
  /// Appends to `bytes` until it holds `limit` bytes or the file ends.
  void read_up_to(std::string& bytes, size_t limit) const;
  /// Returns how many bytes it read, which is zero only at the end.
  size_t read_at(uint64_t offset, std::span<char> buffer) const;
  void write_at(uint64_t offset, std::string_view bytes) const;
  void sync() const;
  /// Takes the exclusive flock(2), which lasts until the file is closed or its process dies.
  void lock() const;
  /// The same, unless another holds it.
  bool try_lock() const;

 private:
  [[noreturn]] void fail(std::string_view action) const;

  fs::path path_;
  int handle_;
};

/// Makes the name of a new file or folder durable.
void sync_parent(const fs::path& path);

/// A file that appears under its name, whole and durable, on commit(), and otherwise never.
class AtomicFile {
 public:
  /// What the names of unfinished files end in.
  static constexpr std::string_view kSuffix = ".partial";

  explicit AtomicFile(fs::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write_at(uint64_t offset, std::string_view bytes) const { file_.write_at(offset, bytes); }
  void commit();

 private:
  fs::path path_;
  fs::path temporary_;
  File file_;
};

/// Refuses a file longer than `limit`.
std::string read_file(const fs::path& path, size_t limit = size_t{1} << 31);

void write_atomically(const fs::path& path, std::string_view bytes);

/// Creates a folder and its parents, durably.
void make_folder(const fs::path& path);

}  // namespace bow
