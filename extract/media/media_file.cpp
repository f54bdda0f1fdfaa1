#include "bow/extract/media/media_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bow/base/io/bytes.h"
#include "bow/base/os/file_status.h"
#include "bow/extract/decode.h"
#include "bow/extract/formats/memory_errors.h"
#include "bow/extract/formats/picture_format.h"
#include "bow/extract/modules/photo.h"

namespace bow {
namespace {

/// Returns `read()`, whose failure says nothing about the bytes of the file.
template <class Read>
auto reading(const Read& read) {
  try {
    return naming_lack_of_memory(read);
  } catch (const Error& error) {
    throw UnreadablePhoto(error.cause(), error.remedy());
  }
}

/// Refuses a file of no known kind that has the extension of a format that is not read. Such files can be
/// large, and some of these formats can be told by nothing else.
void refuse_by_name(std::string_view name, std::string_view head) {
  const std::string_view by_name = unread_format_of_extension(extension_of(name));
  const std::string_view by_bytes = unread_format(head);
  if (!by_name.empty()) throw format_not_read(by_bytes.empty() ? by_name : by_bytes);
}

}  // namespace

MediaFile::MediaFile(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || ::access(path.c_str(), R_OK) != 0)
    throw UnreadablePhoto(system_reason());
  if (!S_ISREG(status.st_mode)) throw PhotoError("it is not a regular file");
  reading([&] { stream_.emplace(path, O_RDONLY).read_up_to(held_, kFormatHeadBytes); });
  if (::fstat(stream_->handle(), &status) != 0) throw UnreadablePhoto(system_reason());
  stamp_ = status_of(status).stamp;
  stream_size_ = static_cast<uint64_t>(status.st_size);
  const std::optional<Kind> kind = kind_by_head(path, held_);
  if (!kind) refuse_by_name(path, held_);
  kind_ = kind.value_or(Kind::kPhoto);
  if (kind_ == Kind::kVideo) return;

  require_photo_within_limit(stream_size_);
  static ByteBudget held(kMaxPhotoBytes);
  claim_.emplace(held, stream_size_);
  reading([&] { stream_->read_up_to(held_, kMaxPhotoBytes + 1); });
  stream_.reset();
  bytes_ = held_;
  inspect_tiff();
}

MediaFile::MediaFile(std::string_view name, std::string_view bytes)
    : bytes_(bytes), kind_(kind_by_head(name, bytes.substr(0, kFormatHeadBytes)).value_or(Kind::kPhoto)) {
  if (kind_ != Kind::kVideo) require_photo_within_limit(bytes.size());
  inspect_tiff();
}

void MediaFile::inspect_tiff() {
  if (kind_ != Kind::kPhoto || readable_format(bytes_) != &kTiff) return;
  TiffLayout layout = photo_module().tiff_layout(bytes_);
  kind_ = layout.is_raw ? Kind::kRaw : layout.pages.size() > 1 ? Kind::kDocument : Kind::kPhoto;
  tiff_pages_ = std::move(layout.pages);
}

size_t MediaFile::read_at(uint64_t offset, std::span<char> buffer) const {
  if (stream_) return reading([&] { return stream_->read_at(offset, buffer); });
  return offset < bytes_.size() ? bytes_.copy(buffer.data(), buffer.size(), offset) : 0;
}

uint64_t MediaFile::checksum(const std::function<void()>& between) const {
  if (!stream_) return bow::checksum(bytes_);
  std::string piece(size_t{1} << 18, '\0');
  uint64_t offset = 0;
  return checksum_of_pieces([&] {
    between();
    const size_t count = read_at(offset, piece);
    offset += count;
    return std::string_view(piece).substr(0, count);
  });
}

}  // namespace bow
