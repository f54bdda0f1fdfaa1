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

namespace bow {
namespace {

constexpr auto kPhotoExtensions = std::to_array<std::string_view>(
    {"jpg",  "jpeg", "jpe", "jfif", "png", "webp", "tif", "tiff", "gif", "heic", "heif", "hif",
     "avif", "jp2",  "j2k", "jpx",  "jxl", "pbm",  "pgm", "ppm",  "pnm", "bmp",  "psd",  "tga"});
// Most of these are TIFF files inside, of which a decoder would see a tiny preview at best.
constexpr auto kRawExtensions = std::to_array<std::string_view>(
    {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "iiq", "kdc", "mef", "mos", "mrw",
     "nef", "nrw", "orf", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw", "x3f"});

// A library may have one of these beside every photo, and opening them all would slow every build.
constexpr auto kCompanionExtensions = std::to_array<std::string_view>(
    {"aae", "avi", "dop", "json", "m4v", "mkv", "mov", "mp4", "mts", "pp3", "xml", "xmp"});

bool has_extension(std::string_view path, std::span<const std::string_view> extensions) {
  const size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return false;
  std::string extension(path.substr(dot + 1));
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
}

}  // namespace

PhotoFile::PhotoFile(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || ::access(path.c_str(), R_OK) != 0)
    throw UnreadablePhoto(system_reason());
  if (has_extension(path, kRawExtensions))
    throw PhotoError("camera RAW is not supported", "export it as JPEG or TIFF");
  if (!S_ISREG(status.st_mode)) throw PhotoError("it is not a regular file");
  const auto size = static_cast<size_t>(status.st_size);
  require_photo_within_limit(size);
  static ByteBudget reading(kMaxPhotoBytes);
  claim_.emplace(reading, size);
  try {
    bytes_ = read_file(path, kMaxPhotoBytes);
  } catch (const Error& error) {
    throw UnreadablePhoto(error.cause(), error.remedy());
  }
}

bool has_photo_name(std::string_view path) {
  return has_extension(path, kPhotoExtensions) || has_extension(path, kRawExtensions);
}

bool may_be_photo(const std::string& path) {
  if (has_photo_name(path)) return true;
  if (has_extension(path, kCompanionExtensions)) return false;
  constexpr size_t kHeadBytes = 256;
  std::string head;
  try {
    File(path, O_RDONLY | O_NONBLOCK).read_up_to(head, kHeadBytes);
  } catch (const Error&) {
    return false;
  }
  return looks_like_photo(head);
}

}  // namespace bow
