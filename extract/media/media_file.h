#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bow/base/io/files.h"
#include "bow/base/support/byte_budget.h"
#include "bow/extract/media/file_kind.h"

namespace bow {

/// The bytes of a photo, a camera RAW, a document or a video. A video on disk is read in pieces. Any other
/// file is held in memory, and threads wait rather than hold more than a gigabyte of those together.
///
/// Its calls throw PhotoError with the cause alone, and UnreadablePhoto if the system could not read the
/// file.
class MediaFile {
 public:
  explicit MediaFile(const std::string& path);
  /// `bytes` must outlive it. `name` may be empty.
  MediaFile(std::string_view name, std::string_view bytes);

  /// Bytes of no known kind count as a photo, whose decoder then says what is wrong with them.
  Kind kind() const { return kind_; }
  /// For a TIFF, the directory of each page.
  const std::vector<int>& tiff_pages() const { return tiff_pages_; }

  /// As in FileStatus, of the very file that was opened.
  uint64_t stamp() const { return stamp_; }
  uint64_t size() const { return stream_ ? stream_size_ : bytes_.size(); }
  /// It is empty for a video on disk.
  std::string_view bytes() const { return bytes_; }
  /// Fills as much of `buffer` as the file has from `offset`, and returns how much.
  size_t read_at(uint64_t offset, std::span<char> buffer) const;

  /// `between` is called between the pieces of a video, and may throw to stop it.
  uint64_t checksum(const std::function<void()>& between = [] {}) const;

 private:
  void inspect_tiff();

  std::optional<File> stream_;
  uint64_t stream_size_ = 0;
  uint64_t stamp_ = 0;
  std::optional<ByteBudget::Claim> claim_;
  std::string held_;
  std::string_view bytes_;
  Kind kind_ = Kind::kPhoto;
  std::vector<int> tiff_pages_;
};

}  // namespace bow
