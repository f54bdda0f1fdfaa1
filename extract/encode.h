#pragma once

#include <optional>
#include <string>

#include "bow/base/api.h"
#include "bow/extract/image.h"
#include "bow/extract/media.h"

namespace bow {

/// A JPEG of the pixels and nothing else: no EXIF, no location.
BOW_API std::string encode_jpeg(const Image& image, int quality = 82);

/// A PNG of the pixels, which may have a last channel of opacity.
BOW_API std::string encode_png(const Image& image);

struct Thumbnail {
  std::string jpeg;    ///< upright and in sRGB, without metadata
  Size full;           ///< of the photo that it shows
  uint32_t pages = 0;  ///< of its file, if that is a document
};

class MediaFile;

/// Reduces a photo, a page or a frame, or a region of one, to at most `side` pixels each way. Throws
/// PhotoError with the cause alone.
BOW_API Thumbnail thumbnail_of(std::string_view bytes, int side, Position position = {},
                               std::optional<Rect> region = {});
Thumbnail thumbnail_of(const MediaFile& file, int side, Position position, std::optional<Rect> region = {});

}  // namespace bow
