#include "bow/extract/decode.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "bow/base/os/cpu.h"
#include "bow/base/parallel.h"
#include "bow/extract/formats/bmp.h"
#include "bow/extract/formats/jpeg.h"
#include "bow/extract/formats/memory_errors.h"
#include "bow/extract/modules/photo.h"

namespace bow {
namespace {

/// The pixels of a photo of any format, before the EXIF turn. DecodeRequest explains the arguments.
PlainPixels stored_pixels(std::string_view bytes, int directory,
                          const std::function<int(const StoredHeader&)>& reduction) {
  static ByteBudget memory(size_t{1} << 30);
  const DecodeRequest request{directory, reduction, memory};
  const PictureFormat& format = require_format(bytes);
  // As libvips starts it sets this variable, which is not safe while other threads decode and read theirs. So
  // it starts late only in a program that has called defer_codec_modules().
  [[maybe_unused]] static const bool is_safe = std::getenv("VIPSHOME") != nullptr || (photo_module(), true);
  if (&format == &kBmp) {
    Image image = decode_bmp(bytes, request);
    return {image.channels == 4 ? photo_module().flatten(image) : std::move(image), ""};
  }
  if (&format == &kJpeg) {
    PlainPixels pixels = decode_jpeg(bytes, request);
    return pixels.image.channels == 4 ? PlainPixels{photo_module().inks_to_srgb(pixels), ""}
                                      : std::move(pixels);
  }
  const PhotoModule& module = photo_module();
  // These decoders start threads for each photo, and libvips passes on no bound, or not to all of them.
  std::optional<OnFewCores> confined;
  if (&format == &kHeif || &format == &kJpegXl || &format == &kJpeg2000) {
    if (const std::optional<size_t> spare = spare_threads()) confined.emplace(1 + *spare);
  }
  return module.decode(bytes, request);
}

Origin origin_of(const StoredHeader& header) {
  if (header.has_lens_data) return Origin::kCamera;
  return header.dots_per_inch >= kLeastDotsOfAFineScan ? Origin::kFineScan : Origin::kUnknown;
}

}  // namespace

bool looks_like_photo(std::string_view head) { return readable_format(head) != nullptr; }

Size photo_size(std::string_view bytes) {
  return naming_lack_of_memory([&] {
    Size size;
    stored_pixels(bytes, 0, [&](const StoredHeader& stored) {
      size = upright(stored.size, stored.orientation);
      return 0;
    });
    return size;
  });
}

Provenance provenance_of(std::string_view photo) {
  if (&require_format(photo) != &kBmp) return photo_module().provenance(photo);
  const StoredHeader header = read_bmp_header(photo);
  Provenance found;
  found.is_richer = header.pixel_bytes > size_t{3} * header.size.width * header.size.height;
  return found;
}

Metadata metadata_of(std::string_view photo) {
  return &require_format(photo) == &kBmp ? Metadata{read_bmp_header(photo).size, {}}
                                         : photo_module().metadata(photo);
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
