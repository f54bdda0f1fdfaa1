#pragma once

#include <string>
#include <string_view>

#include "bow/base/api.h"
#include "bow/extract/image.h"

namespace bow {

constexpr size_t kMaxPhotoBytes = size_t{1} << 30;
constexpr size_t kMaxPhotoPixels = 400'000'000;

/// A photo as a viewer shows it, reduced for analysis.
struct Picture {
  Image image;
  Size full;                 ///< before it was reduced
  std::string profile = {};  ///< the ICC profile of these pixels, for in_srgb
  int pages = 1;             ///< of a TIFF, of which this is the first
};

/// Throws PhotoError for a file past kMaxPhotoBytes.
void require_photo_within_limit(size_t bytes);

/// Whether a file that starts with `head` is of a format that decode() reads.
BOW_API bool looks_like_photo(std::string_view head);

/// Upright and opaque, in 8-bit grey or RGB. The nominal side of a large photo ends up between three
/// quarters of `max_side` and all of it, whichever is cheapest. Throws PhotoError with the cause alone, and
/// UnreadablePhoto if that cause is not the bytes but a lack of memory or of a codec.
BOW_API Picture decode(std::string_view bytes, int max_side);

/// The size that a viewer shows, from the header alone.
BOW_API Size photo_size(std::string_view bytes);

}  // namespace bow
