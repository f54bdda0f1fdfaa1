#include "bow/extract/formats/picture_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>

#include "bow/extract/decode.h"

namespace bow {
namespace {

using namespace std::string_view_literals;

struct UnreadFormat {
  std::string_view name;
  std::array<std::string_view, 4> extensions;
  std::string_view magic = {};  ///< empty if it has none that other files would not have too
  size_t offset = 0;            ///< of the magic
};

constexpr auto kUnreadFormats = std::to_array<UnreadFormat>({
    {"SVG", {"svg", "svgz"}},
    {"PSD", {"psd", "psb"}, "8BPS\0"sv},
    {"TGA", {"tga"}},
    {"OpenEXR", {"exr"}, "v/1\x01"},
    {"Radiance HDR", {"hdr", "rgbe"}, "#?RADIANCE"},
    {"Radiance HDR", {}, "#?RGBE"},
    {"ICO", {"ico"}},
    {"ICNS", {"icns"}, "icns\0"sv},
    {"XCF", {"xcf"}, "gimp xcf "},
    {"EPS", {"eps", "epsf"}, "\xc5\xd0\xd3\xc6"},
    {"EPS", {}, " EPSF-", 14},
    {"PostScript", {"ps"}, "%!PS"},
    {"Illustrator", {"ai"}},
    {"DICOM", {"dcm", "dicom"}, "DICM", 128},
    {"QOI", {"qoi"}, "qoif"},
    {"JPEG XR", {"jxr", "wdp", "hdp"}, "II\xbc\x01"},
    {"JPEG-LS", {"jls"}, "\xff\xd8\xff\xf7"},
    {"BPG", {"bpg"}, "BPG\xfb"},
    {"PAM", {"pam"}, "P7\nWIDTH "},
    {"PCX", {"pcx"}},
    {"DDS", {"dds"}, "DDS |\0"sv},
    {"KTX", {"ktx", "ktx2"}, "\xabKTX "},
    {"FITS", {"fits", "fts"}, "SIMPLE  ="},
    {"DPX", {"dpx"}, "SDPX\0"sv},
    {"SGI", {"sgi"}},
    {"Sun raster", {"ras"}, "\x59\xa6\x6a\x95"},
    {"PICT", {"pict", "pct"}},
    {"XPM", {"xpm"}, "/* XPM */"},
    {"XBM", {"xbm"}},
    {"DjVu", {"djvu", "djv"}, "AT&TFORM"},
    {"Windows metafile", {"wmf", "emf"}, "\xd7\xcd\xc6\x9a"},
    {"Krita", {"kra"}},
    {"OpenRaster", {"ora"}},
});

/// Whether it starts as a Netpbm file of one of `kinds` does.
bool is_netpbm(std::string_view head, std::string_view kinds) {
  return head.size() > 2 && head[0] == 'P' && kinds.find(head[1]) != std::string_view::npos &&
         (head[2] == '#' || std::isspace(static_cast<unsigned char>(head[2])) != 0);
}

bool is_svg(std::string_view head) {
  if (has_magic(head, {"<svg"})) return true;
  return has_magic(head, {"<?xml"}) && head.find("<svg") != std::string_view::npos &&
         head.find("<html") == std::string_view::npos;
}

}  // namespace

bool has_magic(std::string_view head, std::initializer_list<std::string_view> magics, size_t offset) {
  return head.size() > offset &&
         std::ranges::any_of(magics, [&](auto magic) { return head.substr(offset).starts_with(magic); });
}

const PictureFormat* readable_format(std::string_view head) {
  if (has_magic(head, {"\xff\xd8"}) && !has_magic(head, {"\xff\xd8\xff\xf7"})) return &kJpeg;
  if (has_magic(head, {"\x89PNG\r\n\x1a\n"})) return &kPng;
  if (has_magic(head, {"RIFF"}) && has_magic(head, {"WEBP"}, 8)) return &kWebp;
  if (has_magic(head, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv})) return &kTiff;
  if (has_magic(head, {"GIF8"})) return &kGif;
  if (has_magic(head, {"\0\0\0\x0cjP  \r\n\x87\n"sv, "\xff\x4f\xff\x51"})) return &kJpeg2000;
  if (has_magic(head, {"\0\0\0\x0cJXL \r\n\x87\n"sv, "\xff\x0a"})) return &kJpegXl;
  if (has_magic(head, {"ftyp"}, 4) && has_magic(head,
                                                {"heic", "heix", "heim", "heis", "hevc", "hevx", "hevm",
                                                 "hevs", "mif1", "mif2", "msf1", "avif", "avis"},
                                                8))
    return &kHeif;
  if (is_netpbm(head, "123456")) return &kPnm;
  if (is_netpbm(head, "Ff")) return &kPfm;
  if (has_magic(head, {"BM"}) && head.size() > 18 && head[16] == 0) return &kBmp;
  return nullptr;
}

std::string_view unread_format(std::string_view head) {
  if (is_svg(head.substr(0, kFormatHeadBytes))) return "SVG";
  for (const UnreadFormat& format : kUnreadFormats) {
    if (!format.magic.empty() && has_magic(head, {format.magic}, format.offset)) return format.name;
  }
  return {};
}

std::string_view unread_format_of_extension(std::string_view extension) {
  if (extension.empty()) return {};
  for (const UnreadFormat& format : kUnreadFormats) {
    if (std::ranges::count(format.extensions, extension) != 0) return format.name;
  }
  return {};
}

PhotoError format_not_read(std::string_view name) {
  if (name.empty())
    return PhotoError(
        "it is not a JPEG, PNG, WebP, TIFF, GIF, HEIC, AVIF, JPEG 2000, JPEG XL, PNM or BMP photo, a camera "
        "RAW, a PDF or a video");
  return PhotoError(fmt::format("the {} format is not supported", name), "export it as PNG, JPEG or TIFF");
}

void require_photo_within_limit(size_t bytes) {
  if (bytes > kMaxPhotoBytes)
    throw PhotoError(fmt::format("it is past the limit of {} GB", kMaxPhotoBytes >> 30), "reduce it");
}

const PictureFormat& require_format(std::string_view bytes) {
  if (bytes.empty()) throw PhotoError("the file is empty");
  require_photo_within_limit(bytes.size());
  const PictureFormat* format = readable_format(bytes);
  if (format == nullptr) throw format_not_read(unread_format(bytes));
  return *format;
}

void require_pixels_within_limit(Size size) {
  if (static_cast<size_t>(size.width) * size.height <= kMaxPhotoPixels) return;
  throw PhotoError(fmt::format("at {}x{} it is past the limit of {} megapixels", size.width, size.height,
                               kMaxPhotoPixels / 1'000'000),
                   "reduce it");
}

}  // namespace bow
