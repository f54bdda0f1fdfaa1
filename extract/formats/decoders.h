#pragma once

// Reading a photo of any format. Both calls throw PhotoError with the cause alone.

#include <functional>
#include <string_view>

#include "bow/extract/formats/stored_photo.h"

namespace bow {

StoredHeader stored_header(std::string_view bytes);

/// The pixels before the EXIF turn. DecodeRequest explains the arguments.
PlainPixels stored_pixels(std::string_view bytes, int directory,
                          const std::function<int(const StoredHeader&)>& reduction);

}  // namespace bow
