#pragma once

#include <string_view>

#include "bow/extract/image.h"

namespace bow {

/// Converts from the colours of an ICC profile, such as a phone's Display P3. A profile that is missing,
/// broken or not for RGB leaves the image as it is. This costs as much as SIFT, so reduce the image first.
Image in_srgb(Image image, std::string_view profile);

}  // namespace bow
