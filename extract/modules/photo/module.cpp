#include <fmt/format.h>

#include <memory>

#include "bow/extract/modules/photo/plain_pixels.h"
#include "bow/extract/modules/photo/reader.h"
#include "bow/extract/modules/photo/tiff_layout.h"
#include "bow/extract/modules/photo/vips_call.h"
#include "bow/extract/modules/photo/vips_start.h"

namespace bow {
namespace {

/// Calls `work` with libvips' view of pixels that are in memory already, and throws Failure if that fails.
template <class Failure = Error>
void with_pixels(const Image& image, const std::function<void(vips::VImage)>& work) {
  try {
    call_vips([&] { work(as_vips(image)); });
  } catch (const CodecFailure& failure) {
    if (failure.refused_memory) throw std::bad_alloc();
    throw Failure(fmt::format("cannot convert the pixels ({})", failure.what()));
  }
}

std::string taken_bytes(VipsBlob* blob) {
  const std::unique_ptr<VipsArea, decltype(&vips_area_unref)> area(VIPS_AREA(blob), vips_area_unref);
  return {static_cast<const char*>(area->data), area->length};
}

std::string write_jpeg(const Image& image, int quality) {
  std::string bytes;
  with_pixels(image, [&](const vips::VImage& pixels) {
    bytes =
        taken_bytes(pixels.jpegsave_buffer(vips::VImage::option()->set("Q", quality)->set("strip", true)));
  });
  return bytes;
}

std::string write_png(const Image& image) {
  std::string bytes;
  with_pixels(image, [&](const vips::VImage& pixels) {
    bytes = taken_bytes(pixels.pngsave_buffer(vips::VImage::option()->set("compression", 1)));
  });
  return bytes;
}

Image inks_to_srgb(const PlainPixels& inks) {
  Image srgb;
  with_pixels<PhotoError>(inks.image, [&](const vips::VImage& pixels) {
    vips::VImage cmyk = pixels.copy(vips::VImage::option()->set("interpretation", VIPS_INTERPRETATION_CMYK));
    if (!inks.profile.empty())
      vips_image_set_blob_copy(cmyk.get_image(), VIPS_META_ICC_NAME, inks.profile.data(),
                               inks.profile.size());
    srgb = plain_pixels(cmyk, 1, {}).image;
  });
  return srgb;
}

Image flatten(const Image& image) {
  Image flat;
  with_pixels<PhotoError>(image, [&](const vips::VImage& pixels) {
    const auto open = [&] {
      return pixels.copy(vips::VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
    };
    flat = plain_pixels(open(), 1, open).image;
  });
  return flat;
}

}  // namespace
}  // namespace bow

extern "C" BOW_API const bow::PhotoModule bow_module{bow::start_vips,   bow::read_photo, bow::layout_of_tiff,
                                                     bow::inks_to_srgb, bow::flatten,    bow::write_jpeg,
                                                     bow::write_png};
