#pragma once

#include "bow/extract/modules/photo.h"

namespace bow {

/// Decodes a photo with libvips. Throws PhotoError with the cause alone.
PlainPixels read_photo(std::string_view bytes, const DecodeRequest& request);

}  // namespace bow
