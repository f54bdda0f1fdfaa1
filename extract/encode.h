#pragma once

#include <string>

#include "bow/extract/image.h"

namespace bow {

/// A JPEG of the pixels and nothing else: no EXIF, no location.
std::string encode_jpeg(const Image& image, int quality = 82);

/// A PNG of the pixels, which may have a last channel of opacity.
std::string encode_png(const Image& image);

}  // namespace bow
