#include "bow/extract/formats/photo_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>

#include "bow/base/error.h"
#include "bow/base/io/files.h"
#include "bow/extract/decode.h"
#include "bow/extract/formats/memory_errors.h"
#include "bow/extract/formats/picture_format.h"

namespace bow {
namespace {

constexpr auto kPhotoExtensions = std::to_array<std::string_view>(
    {"jpg",  "jpeg", "jpe", "jfif", "png", "webp", "tif", "tiff", "gif", "heic", "heif", "hif",
     "avif", "jp2",  "j2k", "jpx",  "jxl", "pbm",  "pgm", "ppm",  "pnm", "bmp",  "pfm"});
// Most of these are TIFF files inside, of which a decoder would see a tiny preview at best.
constexpr auto kRawExtensions = std::to_array<std::string_view>(
    {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "iiq", "kdc", "mef", "mos", "mrw",
     "nef", "nrw", "orf", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw", "x3f"});

// A library may have one of these beside every photo, and opening them all would slow every build.
constexpr auto kCompanionExtensions = std::to_array<std::string_view>(
    {"aae", "avi", "dop", "json", "m4v", "mkv", "mov", "mp4", "mts", "pp3", "xml", "xmp"});

/// In lower case, without its dot.
std::string extension_of(std::string_view path) {
  const size_t dot = path.rfind('.');
  std::string extension(dot == std::string_view::npos ? "" : path.substr(dot + 1));
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

bool has_extension(std::string_view path, std::span<const std::string_view> extensions) {
  return std::ranges::count(extensions, extension_of(path)) != 0;
}

std::string head_of(const std::string& path) {
  std::string head;
  File(path, O_RDONLY | O_NONBLOCK).read_up_to(head, kFormatHeadBytes);
  return head;
}

/// Returns `read()`, whose failure says nothing about the bytes of the file.
template <class Read>
std::string read_photo(const Read& read) {
  try {
    return naming_lack_of_memory(read);
  } catch (const Error& error) {
    throw UnreadablePhoto(error.cause(), error.remedy());
  }
}

/// Refuses a file that has the extension of a format that is not read, unless its first bytes are a photo's.
/// Such files can be large, and some of these formats can be told by nothing else.
void require_readable_format(const std::string& path) {
  const std::string_view by_name = unread_format_of_extension(extension_of(path));
  if (by_name.empty()) return;
  const std::string head = read_photo([&] { return head_of(path); });
  if (looks_like_photo(head)) return;
  const std::string_view by_bytes = unread_format(head);
  throw format_not_read(by_bytes.empty() ? by_name : by_bytes);
}

}  // namespace

PhotoFile::PhotoFile(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || ::access(path.c_str(), R_OK) != 0)
    throw UnreadablePhoto(system_reason());
  if (has_extension(path, kRawExtensions))
    throw PhotoError("camera RAW is not supported", "export it as JPEG or TIFF");
  if (!S_ISREG(status.st_mode)) throw PhotoError("it is not a regular file");
  require_readable_format(path);
  const auto size = static_cast<size_t>(status.st_size);
  require_photo_within_limit(size);
  static ByteBudget reading(kMaxPhotoBytes);
  claim_.emplace(reading, size);
  bytes_ = read_photo([&] { return read_file(path, kMaxPhotoBytes); });
}

bool has_photo_name(std::string_view path) {
  return has_extension(path, kPhotoExtensions) || has_extension(path, kRawExtensions);
}

bool may_be_photo(const std::string& path) {
  if (has_photo_name(path) || !unread_format_of_extension(extension_of(path)).empty()) return true;
  if (has_extension(path, kCompanionExtensions)) return false;
  try {
    const std::string head = head_of(path);
    return looks_like_photo(head) || !unread_format(head).empty();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace bow
