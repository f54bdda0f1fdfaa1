#pragma once

#include "bow/extract/modules/photo/pixel_sample.h"

namespace bow {

/// How a file's numbers become 8-bit pixels without transparency.
struct Rendering {
  double black = 0;           ///< the sample that is shown as black
  double white = 255;         ///< the sample that is shown as white
  double opaque = 255;        ///< the alpha of a pixel that hides the background
  bool linear_light = false;  ///< whether the samples still need the gamma of sRGB
  int background = 255;       ///< the grey level behind transparent pixels

  bool operator==(const Rendering&) const = default;
};

/// The rendering for a picture of grey or RGB, with or without alpha, of which `sample` was taken. It is
/// `nominal`, which the type of the samples implies, unless that would hide the picture.
Rendering fitted_rendering(const Rendering& nominal, const PixelSample& sample, VipsBandFormat format);

}  // namespace bow
