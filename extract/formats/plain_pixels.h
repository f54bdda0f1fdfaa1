#pragma once

#include <functional>
#include <string>
#include <vips/vips8>

#include "bow/extract/image.h"

namespace bow {

struct PlainPixels {
  Image image;          ///< 8-bit grey or RGB
  std::string profile;  ///< the ICC profile that is still to be applied, if any
};

/// Decodes an image of any colour space and type of sample, `shrink` times smaller. Most pictures take one
/// pass. For one that turns out to need another range or background, `reopen` gives the image again.
PlainPixels plain_pixels(vips::VImage image, int shrink, const std::function<vips::VImage()>& reopen);

}  // namespace bow
