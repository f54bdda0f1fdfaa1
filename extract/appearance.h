#pragma once

#include <array>
#include <cstdint>

#include "bow/extract/image.h"

namespace bow {

/// What a photo looks like as a whole. The index stores these bytes as they are.
struct Appearance {
  /// HSV, 20 x 10 x 5 bins: the square root of each share, scaled so that the largest is 255.
  std::array<uint8_t, 1000> colour{};
};

Appearance describe_appearance(const Image& image);

}  // namespace bow
