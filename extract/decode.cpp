#include "bow/extract/decode.h"

#include <algorithm>
#include <utility>

#include "bow/extract/formats/decoders.h"
#include "bow/extract/formats/exif.h"
#include "bow/extract/formats/memory_errors.h"
#include "bow/extract/formats/picture_format.h"

namespace bow {
namespace {

Origin origin_of(const StoredHeader& header) {
  if (summarise_exif(header.exif).has_lens_data) return Origin::kCamera;
  return header.dots_per_inch >= kLeastDotsOfAFineScan ? Origin::kFineScan : Origin::kUnknown;
}

}  // namespace

bool looks_like_photo(std::string_view head) { return readable_format(head) != nullptr; }

Size photo_size(std::string_view bytes) {
  const StoredHeader stored = naming_lack_of_memory([&] { return stored_header(bytes); });
  return upright(stored.size, stored.orientation);
}

Picture decode(std::string_view bytes, int max_side) { return decode(bytes, any_picture_at(max_side), {}); }

Picture decode(std::string_view bytes, const SideChooser& side, DecodeOptions options) {
  return naming_lack_of_memory([&]() -> Picture {
    PictureHeader header;
    int orientation = 1;
    int max_side = 0;
    PlainPixels pixels = stored_pixels(bytes, options.directory, [&](const StoredHeader& stored) {
      if (options.turned) orientation = stored.orientation;
      header = {upright(stored.size, orientation), origin_of(stored)};
      max_side = side(header);
      return std::max(1, static_cast<int>(nominal_side(header.size) / (0.75 * max_side)));
    });
    return {upright(bounded(std::move(pixels.image), max_side), orientation), header.size,
            std::move(pixels.profile), header.origin};
  });
}

}  // namespace bow
