#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "bow/base/api.h"
#include "bow/extract/image.h"

namespace bow {

constexpr size_t kMaxPhotoBytes = size_t{1} << 30;
constexpr size_t kMaxPhotoPixels = 400'000'000;

/// What made a picture, if its metadata tell. That says how much detail its pixels hold.
enum class Origin {
  kUnknown,
  kCamera,
  kFineScan,  ///< of kLeastDotsOfAFineScan or more
};
constexpr double kLeastDotsOfAFineScan = 500;  // dots per inch

/// A photo as a viewer shows it, reduced for analysis.
struct Picture {
  Image image;
  Size full;                 ///< before it was reduced
  std::string profile = {};  ///< the ICC profile of these pixels, for in_srgb
  Origin origin = Origin::kUnknown;
};

/// What is known of a picture before its pixels are decoded.
struct PictureHeader {
  Size size{};  ///< as a viewer shows it; zero while it is unknown
  Origin origin = Origin::kUnknown;
};

/// Gives the `max_side` for decoding a picture.
using SideChooser = std::function<int(const PictureHeader&)>;

inline SideChooser any_picture_at(int side) {
  return [side](const PictureHeader&) { return side; };
}

struct DecodeOptions {
  int directory = 0;   ///< of a TIFF
  bool turned = true;  ///< whether its EXIF orientation is applied
};

/// Throws PhotoError for a file past kMaxPhotoBytes.
void require_photo_within_limit(size_t bytes);

/// Whether a file that starts with `head` is of a format that decode() reads.
BOW_API bool looks_like_photo(std::string_view head);

/// Upright and opaque, in 8-bit grey or RGB. The nominal side of a large photo ends up between three
/// quarters of `max_side` and all of it, whichever is cheapest. Throws PhotoError with the cause alone, and
/// UnreadablePhoto if that cause is not the bytes but a lack of memory or of a codec.
BOW_API Picture decode(std::string_view bytes, int max_side);
Picture decode(std::string_view bytes, const SideChooser& side, DecodeOptions options);

/// Decodes the first picture of a photo, a camera RAW, a document or a video, and throws as decode() does if
/// there is none. `name` may be empty.
BOW_API void check_pictures(std::string_view name, std::string_view bytes);

/// The size that a viewer shows, from the header alone.
BOW_API Size photo_size(std::string_view bytes);

}  // namespace bow
