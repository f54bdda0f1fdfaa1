#include "bow/extract/encode.h"

#include <memory>
#include <vips/vips8>

#include "bow/extract/codecs.h"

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

}  // namespace bow
