#pragma once

#include <vector>
#include <vips/vips8>

namespace bow {

/// Pixels from all over a picture, in reading order, with the numbers that its file holds.
struct PixelSample {
  int bands = 1;
  std::vector<float> values;  ///< band after band for each pixel
};

/// Returns the same picture. As one thread pulls its rows from the top down, some tens of thousands of its
/// pixels are added to `sample`, which must live that long. A decoder gives each row only once.
vips::VImage sampled_into(PixelSample& sample, const vips::VImage& image);

}  // namespace bow
