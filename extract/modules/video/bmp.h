#pragma once

#include <string_view>

#include "bow/extract/image.h"

namespace bow::video {

Image decode_bmp(std::string_view bytes);

}  // namespace bow::video
