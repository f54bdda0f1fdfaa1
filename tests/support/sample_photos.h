#pragma once

#include <string>
#include <string_view>

#include "bow/extract/image.h"

namespace bow {

/// The path of a real photo from Debian's opencv-doc, such as "box.png".
std::string sample_photo(std::string_view name);

/// Overlapping discs and boxes: rich in features, quick to index, and unlike that of any other seed.
Image painted_image(uint64_t seed, Size size = {160, 120});

/// The same, as the bytes of a JPEG.
std::string painted_photo(uint64_t seed, Size size = {160, 120});

/// The photo in `bytes`, cropped, faded and saved again. A file matches itself by its checksum whatever the
/// postings hold, so tests search with this instead.
std::string altered_copy(std::string_view bytes);

}  // namespace bow
