#pragma once

#include <string_view>

#include "bow/extract/formats/stored_photo.h"

namespace bow {

/// Gives RGB or RGBA at full size, and throws PhotoError. libvips has no decoder of its own for BMP, so this
/// uses FFmpeg's.
Image decode_bmp(std::string_view bytes, const DecodeRequest& request);

}  // namespace bow
