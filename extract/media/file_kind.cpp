#include "bow/extract/media/file_kind.h"

#include <fcntl.h>

#include <algorithm>
#include <span>

#include "bow/base/io/files.h"
#include "bow/extract/formats/picture_format.h"

namespace bow {
namespace {

using namespace std::string_view_literals;

constexpr auto kPhotoExtensions = std::to_array<std::string_view>(
    {"jpg",  "jpeg", "jpe", "jfif", "png", "webp", "tif", "tiff", "gif", "heic", "heif", "hif",
     "avif", "jp2",  "j2k", "jpx",  "jxl", "pbm",  "pgm", "ppm",  "pnm", "bmp",  "pfm"});
constexpr auto kRawExtensions = std::to_array<std::string_view>(
    {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "iiq", "kdc", "mef", "mos", "mrw",
     "nef", "nrw", "orf", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw", "x3f"});
constexpr auto kVideoExtensions = std::to_array<std::string_view>(
    {"3gp", "avi", "flv", "m2ts", "m4v", "mkv", "mov", "mp4", "mpeg", "mpg", "mts", "ogv", "webm", "wmv"});

// These are not opened: sidecars, of which a library may have one beside every photo; sound, which shares its
// containers with video; and the small copies that cameras keep of their videos.
constexpr auto kSidecarExtensions =
    std::to_array<std::string_view>({"aae", "dop", "json", "pp3", "srt", "xml", "xmp"});
constexpr auto kOtherExtensions =
    std::to_array<std::string_view>({"3ga", "m4a", "m4b", "m4p", "m4r", "mka", "weba", "lrf", "lrv"});

bool is_among(std::string_view extension, std::span<const std::string_view> extensions) {
  return std::ranges::count(extensions, extension) != 0;
}

bool is_raw(std::string_view head) {
  return has_magic(head, {"IIRO", "IIRS", "MMOR", "IIU\0"sv, "FUJIFILMCCD-RAW", "\0MRM"sv, "FOVb"}) ||
         has_magic(head, {"ftypcrx "}, 4) || has_magic(head, {"HEAPCCDR"}, 6) ||
         (readable_format(head) == &kTiff && has_magic(head, {"CR\2"}, 8));
}

/// Three packets in a row start with the byte of synchronisation, and the first is a table's.
bool is_transport_stream(std::string_view head, size_t prefix) {
  const size_t packet = 188 + prefix;
  return has_magic(head, {"G@\0"sv, "G@\x11", "G`\0"sv}, prefix) && has_magic(head, {"G"}, prefix + packet) &&
         has_magic(head, {"G"}, prefix + 2 * packet);
}

bool is_video(std::string_view head) {
  return (has_magic(head, {"\0\0\0"sv}) && has_magic(head, {"ftyp", "wide"}, 4)) ||
         has_magic(head, {"\x1a\x45\xdf\xa3"}) ||
         (has_magic(head, {"RIFF"}) && has_magic(head, {"AVI "}, 8)) || is_transport_stream(head, 0) ||
         is_transport_stream(head, 4);
}

}  // namespace

std::string extension_of(std::string_view name) {
  const size_t dot = name.rfind('.');
  std::string extension(dot == std::string_view::npos ? "" : name.substr(dot + 1));
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

std::optional<Kind> kind_by_name(std::string_view name) {
  const std::string extension = extension_of(name);
  if (is_among(extension, kPhotoExtensions)) return Kind::kPhoto;
  if (is_among(extension, kRawExtensions)) return Kind::kRaw;
  if (is_among(extension, kVideoExtensions)) return Kind::kVideo;
  return extension == "pdf" ? std::optional(Kind::kDocument) : std::nullopt;
}

std::optional<Kind> kind_by_head(std::string_view name, std::string_view head) {
  const std::optional<Kind> named = kind_by_name(name);
  if (is_raw(head)) return Kind::kRaw;
  if (const PictureFormat* format = readable_format(head))
    return format == &kTiff && named == Kind::kRaw ? Kind::kRaw : Kind::kPhoto;
  if (has_magic(head, {"%PDF-"})) return Kind::kDocument;
  if (is_video(head)) return Kind::kVideo;
  // The decoders of the other kinds know more variants than these few bytes tell.
  return head.empty() || named == Kind::kPhoto ? std::nullopt : named;
}

bool has_photo_name(std::string_view path) {
  const std::optional<Kind> kind = kind_by_name(path);
  return kind == Kind::kPhoto || kind == Kind::kRaw;
}

bool has_sidecar_name(std::string_view path) { return is_among(extension_of(path), kSidecarExtensions); }

bool may_hold_pictures(const std::string& path) {
  if (kind_by_name(path) || !unread_format_of_extension(extension_of(path)).empty()) return true;
  if (has_sidecar_name(path) || is_among(extension_of(path), kOtherExtensions)) return false;
  try {
    std::string head;
    File(path, O_RDONLY | O_NONBLOCK).read_up_to(head, kFormatHeadBytes);
    return kind_by_head(path, head) || !unread_format(head).empty();
  } catch (const Error&) {
    return false;
  }
}

bool may_be_wanted(const std::string& path, Kinds kinds) {
  const std::optional<Kind> kind = kind_by_name(path);
  if (!kind) return may_hold_pictures(path);
  return includes(kinds, *kind) ||
         (extension_of(path).starts_with("tif") && includes(kinds, Kind::kDocument));
}

}  // namespace bow
