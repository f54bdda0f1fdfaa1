#include "bow/extract/encode.h"

#include <fmt/format.h>

#include <memory>
#include <vips/vips8>

#include "bow/base/error.h"
#include "bow/extract/analyse.h"
#include "bow/extract/formats/colour_profile.h"
#include "bow/extract/formats/memory_errors.h"
#include "bow/extract/formats/vips_call.h"
#include "bow/extract/media/pictures.h"

namespace bow {
namespace {

using vips::VImage;

/// The bytes that `save` makes of the pixels.
template <class Save>
std::string encoded(const Image& image, const Save& save) {
  std::string bytes;
  try {
    call_vips([&] {
      VipsBlob* blob =
          save(VImage::new_from_memory(const_cast<uint8_t*>(image.pixels.data()), image.pixels.size(),
                                       image.width, image.height, image.channels, VIPS_FORMAT_UCHAR));
      const std::unique_ptr<VipsArea, decltype(&vips_area_unref)> area(VIPS_AREA(blob), vips_area_unref);
      bytes.assign(static_cast<const char*>(area->data), area->length);
    });
  } catch (const CodecFailure& failure) {
    if (failure.refused_memory) throw std::bad_alloc();
    throw Error(fmt::format("cannot encode the pixels ({})", failure.what()));
  }
  return bytes;
}

}  // namespace

std::string encode_jpeg(const Image& image, int quality) {
  return encoded(image, [&](const VImage& pixels) {
    return pixels.jpegsave_buffer(VImage::option()->set("Q", quality)->set("strip", true));
  });
}

std::string encode_png(const Image& image) {
  return encoded(image, [](const VImage& pixels) {
    return pixels.pngsave_buffer(VImage::option()->set("compression", 1));
  });
}

Thumbnail thumbnail_of(std::string_view bytes, int side, Position position, std::optional<Rect> region) {
  return thumbnail_of(MediaFile("", bytes), side, position, region);
}

Thumbnail thumbnail_of(const MediaFile& file, int side, Position position, std::optional<Rect> region) {
  return naming_lack_of_memory([&] {
    const auto pictures = open_pictures(file);
    Picture picture = read_for_region(*pictures, pictures->resolve(position), region, side);
    if (region) picture.image = pixels_of(picture, *region);
    // A panorama is decoded larger than `side`.
    const double excess = std::max(picture.image.width, picture.image.height) / static_cast<double>(side);
    if (excess > 1) picture.image = resized(picture.image, scaled(picture.image.size(), 1 / excess));
    return Thumbnail{encode_jpeg(in_srgb(picture.image, picture.profile)), picture.full};
  });
}

}  // namespace bow
