#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bow/base/api.h"
#include "bow/base/geometry.h"

namespace bow {

/// 8-bit pixels, row after row: grey, or red, green and blue.
struct Image {
  Image() = default;
  Image(Size size, int channels)
      : width(size.width), height(size.height), channels(channels), pixels(row_bytes() * height) {}

  Size size() const { return {width, height}; }
  size_t row_bytes() const { return static_cast<size_t>(width) * channels; }
  uint8_t* row(int y) { return pixels.data() + y * row_bytes(); }
  const uint8_t* row(int y) const { return pixels.data() + y * row_bytes(); }

  int width = 0;
  int height = 0;
  int channels = 1;
  std::vector<uint8_t> pixels;
};

BOW_API Image to_grey(const Image& image);
BOW_API Image to_rgb(const Image& image);
BOW_API Image cropped(const Image& image, Rect area);
BOW_API Image resized(const Image& image, Size size);

/// Applies an EXIF orientation, 1 to 8.
BOW_API Image upright(Image image, int orientation);
constexpr Size upright(Size size, int orientation) {
  return orientation >= 5 ? Size{size.height, size.width} : size;
}

/// `size` times `factor`, and at least one pixel each way.
BOW_API Size scaled(Size size, double factor);

/// The length that a bound on a photo's size applies to. It is the longest side, except that a panorama
/// counts as up to three times shorter, so that it keeps enough rows to be recognised.
BOW_API double nominal_side(Size size);

/// `image`, reduced if its nominal side exceeds `max_side`.
BOW_API Image bounded(Image image, int max_side);
BOW_API Size bounded(Size size, int max_side);

}  // namespace bow
