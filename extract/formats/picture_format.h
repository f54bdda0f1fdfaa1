#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

#include "bow/base/error.h"
#include "bow/base/geometry.h"

namespace bow {

/// A file format that bow reads.
struct PictureFormat {
  std::string_view name;
  const char* loader = nullptr;  ///< the libvips operation; JPEG, PNM and BMP have none
  const char* module = nullptr;  ///< the libvips module that may hold the loader
};

// Loaders are named one by one, so that no other (PDF, SVG, ImageMagick) ever sees a user's bytes.
inline constexpr PictureFormat kJpeg{"JPEG"};
inline constexpr PictureFormat kPng{"PNG", "pngload_source"};
inline constexpr PictureFormat kWebp{"WebP", "webpload_source"};
inline constexpr PictureFormat kTiff{"TIFF", "tiffload_source"};
inline constexpr PictureFormat kGif{"GIF", "gifload_source"};
inline constexpr PictureFormat kJpeg2000{"JPEG 2000", "jp2kload_source"};
inline constexpr PictureFormat kPnm{"PNM"};
inline constexpr PictureFormat kPfm{"PFM", "ppmload_source"};
inline constexpr PictureFormat kHeif{"HEIC and AVIF", "heifload_source", "heif"};
inline constexpr PictureFormat kJpegXl{"JPEG XL", "jxlload_source", "jxl"};
inline constexpr PictureFormat kBmp{"BMP"};

/// This many bytes from the start of a file tell its format.
constexpr size_t kFormatHeadBytes = 512;

/// Whether one of `magics` stands at that offset.
bool has_magic(std::string_view head, std::initializer_list<std::string_view> magics, size_t offset = 0);

/// The format of a file that starts with `head`, or null if bow does not read it.
const PictureFormat* readable_format(std::string_view head);

/// The name of a picture format that bow does not read, by the start of a file. Empty if it is none.
std::string_view unread_format(std::string_view head);

/// The same, by an extension in lower case.
std::string_view unread_format_of_extension(std::string_view extension);

/// The refusal of a file in the format `name`, which is empty for a file that is no known picture.
PhotoError format_not_read(std::string_view name);

/// The format of a whole file. Throws PhotoError if it is empty, too large or not read.
const PictureFormat& require_format(std::string_view bytes);

/// Throws PhotoError for a photo past kMaxPhotoPixels.
void require_pixels_within_limit(Size size);

}  // namespace bow
