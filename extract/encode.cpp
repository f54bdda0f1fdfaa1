#include "bow/extract/encode.h"

#include <memory>
#include <vips/vips8>

#include "bow/extract/codecs.h"
#include "bow/extract/decode.h"
#include "bow/extract/formats/colour_profile.h"

namespace bow {
namespace {

using vips::VImage;

VImage as_vips(const Image& image) {
  start_codecs();
  return VImage::new_from_memory(const_cast<uint8_t*>(image.pixels.data()), image.pixels.size(), image.width,
                                 image.height, image.channels, VIPS_FORMAT_UCHAR);
}

std::string take_bytes(VipsBlob* blob) {
  const std::unique_ptr<VipsArea, decltype(&vips_area_unref)> area(VIPS_AREA(blob), vips_area_unref);
  return {static_cast<const char*>(area->data), area->length};
}

}  // namespace

std::string encode_jpeg(const Image& image, int quality) {
  return take_bytes(as_vips(image).jpegsave_buffer(VImage::option()->set("Q", quality)->set("strip", true)));
}

std::string encode_png(const Image& image) {
  return take_bytes(as_vips(image).pngsave_buffer(VImage::option()->set("compression", 1)));
}

Thumbnail thumbnail_of(std::string_view bytes, int side) {
  Picture picture = decode(bytes, side);
  // A panorama is decoded larger than `side`.
  const double excess = std::max(picture.image.width, picture.image.height) / static_cast<double>(side);
  if (excess > 1) picture.image = resized(picture.image, scaled(picture.image.size(), 1 / excess));
  return {encode_jpeg(in_srgb(picture.image, picture.profile)), picture.full};
}

}  // namespace bow
