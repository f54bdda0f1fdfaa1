#pragma once

#include <functional>
#include <vips/vips8>

#include "bow/extract/formats/stored_photo.h"

namespace bow {

/// libvips' view of the pixels of `image`.
inline vips::VImage as_vips(const Image& image) {
  return vips::VImage::new_from_memory(const_cast<uint8_t*>(image.pixels.data()), image.pixels.size(),
                                       image.width, image.height, image.channels, VIPS_FORMAT_UCHAR);
}

/// The bytes of a field of metadata, or none if the image lacks it.
inline std::string_view blob_of(const vips::VImage& image, const char* field) {
  if (image.get_typeof(field) == 0) return {};
  size_t size = 0;
  const void* bytes = image.get_blob(field, &size);
  return {static_cast<const char*>(bytes), size};
}

/// Decodes an image of any colour space and type of sample, `shrink` times smaller. Most pictures take one
/// pass. For one that turns out to need another range or background, `reopen` gives the image again.
PlainPixels plain_pixels(vips::VImage image, int shrink, const std::function<vips::VImage()>& reopen);

}  // namespace bow
